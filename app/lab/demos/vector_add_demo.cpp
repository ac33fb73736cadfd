#include "app/lab/demos/answers.h"
#include "app/lab/demos/demo_settings.h"
#include "app/lab/demos/lab_demos.h"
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
                      .check = [&] { return compare(target, to, [](u64 i) { return random_float(i, 1); }); },
                      .problem = "Copies between host and GPU"};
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

void bench_vector_add(const Device& device, const DemoInput& input, const render::ResultSink& sink) {
  const auto settings = input.params.get<VectorAddSettings>();
  const std::size_t n = settings.length;
  Table table(device, input.params, sink);
  const std::vector<Device> devices = table.devices(12.0 * n);
  table.measure_limit();
  for (const Device& on : devices) {
    const Buffer<float> a(on, n);
    const Buffer<float> b(on, n);
    const Buffer<float> c(on, n);
    fill_random(on, a.view(), 1);
    fill_random(on, b.view(), 2);
    table.measure(on, vector_add_variants(),
                  {a.data(), b.data(), c.data(), n, {settings.block, settings.blocks}},
                  {.bytes = 12.0 * n,
                   .spoil = [&] { poison(on, c.view()); },
                   .check = [&] { return check_vector_add(on, c.view()); },
                   .problem = "c = a + b"});
  }
  measure_transfers(table, device, n);
}

}  // namespace

const Fields<VectorAddSettings>& VectorAddSettings::fields() {
  static const Fields<VectorAddSettings> fields = [] {
    using S = VectorAddSettings;
    Declarations<S> d;
    d.number(&S::length, "vector-add.length", "Length", 0, kLongest, "Elements in each array.");
    d.number(&S::block, "vector-add.block", "Block size", 32, 1024, "Threads in a block.");
    d.number(&S::blocks, "vector-add.blocks", "Blocks", 0, 1 << 20,
             "Blocks of the variants that stride over the array; 0 picks a number to suit the GPU.");
    return d.take();
  }();
  return fields;
}

DemoInfo vector_add_demo() {
  return {.name = "vector-add",
          .title = "Vector add",
          .explanation =
              "c = a + b. A kernel runs as a grid of blocks of threads, and each thread works out from its "
              "indices which elements are its own. One block keeps one multiprocessor busy; a full grid is "
              "limited by memory alone. Getting the arrays to the GPU takes far longer than adding them.",
          .params = params_of<VectorAddSettings>(),
          .bench = bench_vector_add};
}

}  // namespace lucida::lab
