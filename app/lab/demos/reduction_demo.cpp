#include "app/lab/demos/answers.h"
#include "app/lab/demos/demo_settings.h"
#include "app/lab/demos/lab_demos.h"
#include "app/lab/demos/table.h"
#include "kernels/lab/inputs.h"
#include "kernels/lab/reduction.h"

namespace lucida::lab {
namespace {

void bench_reduction(const Device& device, const DemoInput& input, const render::ResultSink& sink) {
  const auto settings = input.params.get<ReductionSettings>();
  const std::size_t n = settings.length;
  const LaunchShape shape{settings.block, settings.blocks};
  Table table(device, input.params, sink);
  const std::vector<Device> devices = table.devices(4.0 * (n + 2 * shape.covering(n)));
  table.measure_limit();
  const auto expected = static_cast<double>(sum_of_odds(n));
  for (const Device& on : devices) {
    const Buffer<float> values(on, n);
    fill_random_odd(on, values.view());
    const Reduction reduction(on, values.view(), shape);
    float& sum = *reduction.sum.data();
    table.measure(on, reduction_variants(), reduction,
                  {.bytes = 4.0 * n,
                   .spoil =
                       [&] {
                         sum = NAN;
                         poison(on, reduction.partial.view());
                       },
                   .check = [&] { return check_exact_sum(sum, expected); }});
  }
}

}  // namespace

const Fields<ReductionSettings>& ReductionSettings::fields() {
  static const Fields<ReductionSettings> fields = [] {
    using S = ReductionSettings;
    Declarations<S> d;
    d.number(&S::length, "reduction.length", "Length", 0, kLongest, "Elements in each array.");
    d.choice(&S::block, "reduction.block", "Block size", {"32", "64", "128", "256", "512", "1024"},
             "Threads in a block; the tree needs a power of two.");
    d.number(&S::blocks, "reduction.blocks", "Blocks", 0, 1 << 20,
             "Blocks of the variants that stride over the array; 0 picks a number to suit the GPU.");
    return d.take();
  }();
  return fields;
}

DemoInfo reduction_demo() {
  return {.name = "reduction",
          .title = "Reduction",
          .explanation =
              "The sum of an array. The threads of a block add in pairs, then pairs of pairs, with a barrier "
              "between the steps. The tree is the slow part, so the gains come from doing more before it and "
              "less in it, until only the reading of the array is left.",
          .params = params_of<ReductionSettings>(),
          .bench = bench_reduction};
}

}  // namespace lucida::lab
