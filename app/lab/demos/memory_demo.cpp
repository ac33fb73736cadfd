#include <array>

#include "app/lab/demos/lab_demos.h"
#include "app/lab/demos/lab_params.h"
#include "app/lab/demos/memory_check.h"
#include "app/lab/demos/table.h"
#include "kernels/lab/inputs.h"
#include "kernels/lab/memory.h"

namespace lucida::lab {
namespace {

void measure_gathers(Table& table, const Device& device, const Params& params) {
  const std::size_t n = params.get_int("memory.length");
  const Buffer<float> in(device, n);
  const Buffer<float> out(device, n);
  fill_random(device, in.view(), 1);
  const auto measure = [&](const char* name, const char* idea, std::size_t offset, std::size_t stride) {
    const Gather g{in.data(), {out.data(), ceil_div(n - std::min(n, offset), stride)}, offset, stride};
    const auto element = [=](u64 i) { return random_float(offset + i * stride, 1); };
    table.measure(device, name, RunsOn::kEither, idea, [&] { return gather(device, g); },
                  {.bytes = 8.0 * g.out.size,
                   .spoil = [&] { poison(device, g.out); },
                   .check = [&] { return compare(device, g.out, element); }});
  };
  measure("coalesced", "neighbours read neighbours", 0, 1);
  measure("offset", "reads straddle sectors", params.get_int("memory.offset"), 1);
  measure("strided", "only the bytes used are counted", 0, params.get_int("memory.stride"));
}

void measure_transposes(Table& table, const Device& on, std::size_t width, std::size_t height) {
  const Buffer<float> in(on, width * height);
  const Buffer<float> out(on, width * height);
  fill_random(on, in.view(), 1);
  const auto element = [=](u64 i) { return random_float(i % height * width + i / height, 1); };
  table.measure(on, transpose_variants(), {in.data(), out.data(), width, height},
                {.bytes = 2.0 * in.bytes(),
                 .spoil = [&] { poison(on, out.view()); },
                 .check = [&] { return compare(on, out.view(), element); }});
}

void measure_lookups(Table& table, const Device& device, std::size_t threads) {
  std::array<u32, kTableSize> sum_from{};
  for (u32 first = 0; first < kTableSize; ++first) {
    for (u32 k = 0; k < kTableReads; ++k)
      sum_from[first] += random_word((first + k * kTableStep) % kTableSize, 1);
  }
  const auto entries = device.is_cuda() ? std::make_unique<LookupTable>(device) : nullptr;
  const Buffer<u32> out(device, device.is_cuda() ? threads : 0);
  for (const u32 sharing : {kWarp, 1U}) {
    const auto element = [&](u64 i) { return sum_from[random_word(i / sharing, 2) % kTableSize]; };
    table.measure(device, lookup_variants(), {entries.get(), out.view(), sharing},
                  {.bytes = 4.0 * kTableReads * threads,
                   .against_copy = false,
                   .spoil = [&] { poison(device, out.view()); },
                   .check = [&] { return compare(device, out.view(), element); }},
                  sharing == 1 ? "scattered " : "broadcast ");
  }
}

void bench_memory(const Device& device, const DemoInput& input, const ResultSink& sink) {
  const Params& params = input.params;
  const std::size_t width = params.get_int("memory.width");
  const std::size_t height = params.get_int("memory.height");
  const std::size_t readers = params.get_int("memory.readers");
  Table table(device, params, sink);
  require_memory(device, std::max(8.0 * params.get_int("memory.length"), 4.0 * readers));
  const std::vector<Device> devices = table.devices(8.0 * width * height);
  table.measure_limit();
  measure_gathers(table, device, params);
  for (const Device& on : devices) measure_transposes(table, on, width, height);
  measure_lookups(table, device, readers);
}

}  // namespace

DemoInfo memory_demo() {
  return {
      .name = "memory",
      .title = "Memory access",
      .explanation =
          "Memory is fetched in 32-byte sectors, so a warp is fastest when its lanes read neighbours. A "
          "transpose cannot both read and write that way unless it turns each tile in shared memory, whose "
          "32 banks have a rule of their own. The last rows read one small table from each kind of memory.",
      .params = {length_param("memory", 1 << 25),
                 whole_param("memory.offset", "Offset", 1, 0, 64, "Elements that the offset reads start at."),
                 whole_param("memory.stride", "Stride", 8, 1, 64,
                             "Elements from one strided read to the next."),
                 whole_param("memory.width", "Matrix width", 8192, 0, 0x1p36,
                             "Columns of the matrix to transpose."),
                 whole_param("memory.height", "Matrix height", 4096, 0, 0x1p36,
                             "Rows of the matrix to transpose."),
                 whole_param("memory.readers", "Table readers", 1 << 22, 0, kLongest,
                             "Threads that each read 128 entries of the small table.")},
      .bench = bench_memory};
}

}  // namespace lucida::lab
