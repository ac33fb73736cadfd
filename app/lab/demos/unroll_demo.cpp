#include "app/lab/demos/answers.h"
#include "app/lab/demos/demo_settings.h"
#include "app/lab/demos/lab_demos.h"
#include "app/lab/demos/table.h"
#include "kernels/exec/buffer.h"
#include "kernels/lab/inputs.h"
#include "kernels/lab/unroll.h"

namespace lucida::lab {
namespace {

void bench_unroll(const Device& device, const DemoInput& input, const render::ResultSink& sink) {
  const std::size_t n = input.params[&UnrollSettings::length];
  const float alpha = input.params[&UnrollSettings::alpha];
  const float beta = input.params[&UnrollSettings::beta];
  const unsigned block = input.params[&UnrollSettings::block];
  Table table(device, input.params, sink);
  const std::vector<Device> devices = table.devices(12.0 * n);
  table.measure_limit();
  for (const Device& on : devices) {
    const Buffer<float> x(on, n);
    const Buffer<float> y(on, n);
    const Buffer<float> out(on, n);
    fill_random(on, x.view(), 1);
    fill_random(on, y.view(), 2);
    const Unroll args{x.data(), y.data(), out.data(), n, alpha, beta, block};
    const auto spoil = [&] { poison(on, out.view()); };
    const auto filled = [&] { return check_fill(on, out.view(), alpha); };
    const auto combined = [&] { return check_axpby(on, out.view(), alpha, beta); };
    table.measure(on, fill_variants(), args,
                  {.bytes = 4.0 * n, .spoil = spoil, .check = filled, .problem = "Fill"});
    table.measure(on, axpby_variants(), args,
                  {.bytes = 12.0 * n, .spoil = spoil, .check = combined, .problem = "αx + βy"});
  }
}

}  // namespace

const Fields<UnrollSettings>& UnrollSettings::fields() {
  static const Fields<UnrollSettings> fields = [] {
    using S = UnrollSettings;
    Declarations<S> d;
    d.number(&S::length, "unroll.length", "Length", 0, kLongest, "Elements in each array.");
    d.number(&S::block, "unroll.block", "Block size", 32, 1024, "Threads in a block.");
    d.number(&S::alpha, "unroll.alpha", "Alpha", -1000, 1000, "The value to fill with, and the factor of x.");
    d.number(&S::beta, "unroll.beta", "Beta", -1000, 1000, "The factor of y.");
    return d.take();
  }();
  return fields;
}

DemoInfo unroll_demo() {
  return {
      .name = "unroll",
      .title = "Loop unrolling",
      .explanation =
          "Each thread handles 16 elements in a loop, unrolled 1 to 16 times by a pragma or by a template. "
          "Saving the loop's own instructions gains nothing when memory is the limit. What can gain is "
          "having more loads in flight, so a fill, which loads nothing, stays as it is.",
      .params = params_of<UnrollSettings>(),
      .bench = bench_unroll};
}

}  // namespace lucida::lab
