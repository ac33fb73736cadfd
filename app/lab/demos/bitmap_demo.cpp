#include <numbers>

#include "app/lab/demos/demo_settings.h"
#include "app/lab/demos/lab_demos.h"
#include "app/lab/demos/still_picture.h"
#include "app/lab/demos/table.h"
#include "kernels/exec/buffer.h"
#include "kernels/lab/bitmap.h"
#include "kernels/lab/inputs.h"

namespace lucida::lab {
namespace {

Bitmap bitmap_of(const DemoInput& input, vec4* pixels) {
  return {pixels, input.size, input.params[&BitmapSettings::period], input.params[&BitmapSettings::barrier]};
}

double paint(const Device& device, const DemoInput& input, vec4* pixels) {
  const Bitmap bitmap = bitmap_of(input, pixels);
  return launch_ms(device, [&] { draw_bitmap(device, bitmap); });
}

vec4 expected_colour(ivec2 pixel, int period) {
  const auto wave = [period](int x) {
    return (std::sin(2 * std::numbers::pi * (x ^ (kBitmapTile - 1)) / period) + 1) / 2;
  };
  return bitmap_colour(static_cast<float>(wave(pixel.x) * wave(pixel.y)));
}

void bench_bitmap(const Device& device, const DemoInput& input, const render::ResultSink& sink) {
  const double bytes = 16.0 * pixel_count(input.size);
  Table table(device, input.params, sink);
  const std::vector<Device> devices = table.devices(bytes);
  table.measure_limit();
  for (const Device& on : devices) {
    const Buffer<vec4> pixels(on, pixel_count(input.size));
    const Bitmap asked = bitmap_of(input, pixels.data());
    Bitmap safe = asked;
    safe.barrier = true;
    const auto colour = [&](ivec2 pixel) { return expected_colour(pixel, asked.period); };
    const Trial trial{
        .bytes = bytes,
        .spoil = [&] { poison(on, pixels.view()); },
        .check = [&] { return compare_picture(on, {pixels.view(), input.size}, colour, 1e-5); }};
    const auto draw_safely = [&] { return draw_bitmap(on, safe); };
    table.measure(on, "cpu", RunsOn::kCpu, "a tile at a time, on all cores", draw_safely, trial);
    table.measure(on, "barrier", RunsOn::kCuda, "all write, then all read", draw_safely, trial);
    if (asked.barrier) continue;
    table.measure(
        on, "no barrier", RunsOn::kCuda, "the deliberate race", [&] { return draw_bitmap(on, asked); },
        trial);
  }
}

}  // namespace

const Fields<BitmapSettings>& BitmapSettings::fields() {
  static const Fields<BitmapSettings> fields = [] {
    using S = BitmapSettings;
    Declarations<S> d;
    d.toggle(&S::barrier, "bitmap.barrier", "Barrier",
             "Call __syncthreads() between writing and reading; off is a race.");
    d.number(&S::period, "bitmap.period", "Period", 2, 2048, "Of the pattern, in pixels.");
    return d.take();
  }();
  return fields;
}

DemoInfo bitmap_demo() {
  return {
      .name = "bitmap",
      .title = "Shared-memory bitmap",
      .explanation =
          "Each thread writes one cell of a sine pattern to a 16 x 16 tile in shared memory, then shows the "
          "opposite cell. That cell belongs to another warp, which may not have run yet. Switch the barrier "
          "off to see the race. The CPU acts it out by running the warps one after another.",
      .params = params_of<BitmapSettings>(),
      .create = [](const Device& device) { return still_picture(device, paint); },
      .bench = bench_bitmap};
}

}  // namespace lucida::lab
