#include "app/lab/demos/lab_demos.h"
#include "app/lab/demos/lab_params.h"
#include "app/lab/demos/memory_check.h"
#include "app/lab/demos/table.h"
#include "kernels/exec/buffer.h"
#include "kernels/lab/inputs.h"
#include "kernels/lab/pinned.h"
#include "kernels/lab/vector_add.h"

namespace lucida::lab {
namespace {

/// Pinning is slow and takes memory from the system, and the bus is at full speed long before this.
constexpr std::size_t kLongestTransfer = 1 << 25;

void measure_transfers(Table& table, const Device& device, std::size_t length) {
  const std::size_t n = device.is_cuda() ? std::min(length, kLongestTransfer) : 0;
  const Device host;
  require_memory(host, 8.0 * n);
  const Buffer<float> on_gpu(device, n);
  const Buffer<float> pageable(host, n);
  const Pinned<float> pinned(device, n);
  const auto transfer = [&](const char* name, const char* idea, View<float> host_side, bool upload) {
    const Device& source = upload ? host : device;
    const Device& target = upload ? device : host;
    const View<float> from = upload ? host_side : on_gpu.view();
    const View<float> to = upload ? on_gpu.view() : host_side;
    const Trial trial{.bytes = 4.0 * n,
                      .against_copy = false,
                      .spoil =
                          [&] {
                            fill_random(source, from, 1);
                            poison(target, to);
                          },
                      .check = [&] { return compare(target, to, [](u64 i) { return random_float(i, 1); }); }};
    const auto run = [&] {
      copy(device, to, from);
      return Launched{};
    };
    table.measure(device, name, RunsOn::kCuda, idea, run, trial);
  };
  transfer("upload pageable", "the driver copies through a pinned buffer", pageable.view(), true);
  transfer("upload pinned", "the GPU reads host memory itself", pinned.view(), true);
  transfer("download pageable", "the driver copies through a pinned buffer", pageable.view(), false);
  transfer("download pinned", "the GPU writes host memory itself", pinned.view(), false);
}

void bench_vector_add(const Device& device, const DemoInput& input, const ResultSink& sink) {
  const std::size_t n = input.params.get_int("vector-add.length");
  Table table(device, input.params, sink);
  const std::vector<Device> devices = table.devices(12.0 * n);
  table.measure_limit();
  for (const Device& on : devices) {
    const Buffer<float> a(on, n);
    const Buffer<float> b(on, n);
    const Buffer<float> c(on, n);
    fill_random(on, a.view(), 1);
    fill_random(on, b.view(), 2);
    const auto sum = [](u64 i) { return random_float(i, 1) + random_float(i, 2); };
    table.measure(on, vector_add_variants(),
                  {a.data(), b.data(), c.data(), n, launch_shape(input.params, "vector-add")},
                  {.bytes = 12.0 * n,
                   .spoil = [&] { poison(on, c.view()); },
                   .check = [&] { return compare(on, c.view(), sum); }});
  }
  measure_transfers(table, device, n);
}

}  // namespace

DemoInfo vector_add_demo() {
  return {
      .name = "vector-add",
      .title = "Vector add",
      .explanation =
          "c = a + b. A kernel runs as a grid of blocks of threads, and each thread works out from its "
          "indices which elements are its own. One block keeps one multiprocessor busy; a full grid is "
          "limited by memory alone. Getting the arrays to the GPU takes far longer than adding them.",
      .params = {length_param("vector-add", 1 << 25), block_param("vector-add"), blocks_param("vector-add")},
      .bench = bench_vector_add};
}

}  // namespace lucida::lab
