#include <atomic>

#include "app/lab/demos/demo_settings.h"
#include "app/lab/demos/lab_demos.h"
#include "app/lab/demos/table.h"
#include "kernels/core/format.h"
#include "kernels/exec/parallel.h"
#include "kernels/lab/inputs.h"
#include "kernels/lab/reduction.h"

namespace lucida::lab {
namespace {

std::int64_t sum_of_integers(std::size_t n) {
  std::atomic<std::int64_t> total = 0;
  parallel_ranges(n, [&total](std::size_t begin, std::size_t end) {
    std::int64_t sum = 0;
    for (std::size_t i = begin; i < end; ++i) sum += random_odd(i);
    total += sum;
  });
  return total;
}

Verdict compare_sum(double sum, double expected) {
  return {sum == expected, sum,
          sum == expected ? "" : formatted("the sum is {}, expected {}", sum, expected)};
}

void bench_reduction(const Device& device, const DemoInput& input, const render::ResultSink& sink) {
  const auto settings = input.params.get<ReductionSettings>();
  const std::size_t n = settings.length;
  const LaunchShape shape{settings.block, settings.blocks};
  Table table(device, input.params, sink);
  const std::vector<Device> devices = table.devices(4.0 * (n + 2 * shape.covering(n)));
  table.measure_limit();
  const auto expected = static_cast<double>(sum_of_integers(n));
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
                   .check = [&] { return compare_sum(sum, expected); }});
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
