#include <array>

#include "app/lab/demos/answers.h"
#include "app/lab/demos/demo_settings.h"
#include "app/lab/demos/lab_demos.h"
#include "app/lab/demos/memory_check.h"
#include "app/lab/demos/table.h"
#include "kernels/lab/inputs.h"
#include "kernels/lab/memory.h"

namespace lucida::lab {
namespace {

void measure_gathers(Table& table, const Device& device, const Params& params) {
  const std::size_t n = params[&MemorySettings::length];
  const Buffer<float> in(device, n);
  const Buffer<float> out(device, n);
  fill_random(device, in.view(), 1);
  const auto measure = [&](const char* name, const char* idea, std::size_t offset, std::size_t stride) {
    const Gather g{in.data(), {out.data(), ceil_div(n - std::min(n, offset), stride)}, offset, stride};
    const auto element = [=](u64 i) { return random_float(offset + i * stride, 1); };
    table.measure(device, name, RunsOn::kEither, idea, [&] { return gather(device, g); },
                  {.bytes = 8.0 * g.out.size,
                   .spoil = [&] { poison(device, g.out); },
                   .check = [&] { return compare(device, g.out, element); },
                   .problem = "Gathers"});
  };
  measure("coalesced", "neighbours read neighbours", 0, 1);
  measure("offset", "reads straddle sectors", params[&MemorySettings::offset], 1);
  measure("strided", "only the bytes used are counted", 0, params[&MemorySettings::stride]);
}

void measure_transposes(Table& table, const Device& on, std::size_t width, std::size_t height) {
  const Buffer<float> in(on, width * height);
  const Buffer<float> out(on, width * height);
  fill_random(on, in.view(), 1);
  table.measure(on, transpose_variants(), {in.data(), out.data(), width, height},
                {.bytes = 2.0 * in.bytes(),
                 .spoil = [&] { poison(on, out.view()); },
                 .check = [&] { return check_transpose(on, out.view(), width, height); },
                 .problem = "Transpose"});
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
                   .check = [&] { return compare(device, out.view(), element); },
                   .problem = "Reads of a small table"},
                  sharing == 1 ? "scattered " : "broadcast ");
  }
}

void bench_memory(const Device& device, const DemoInput& input, const render::ResultSink& sink) {
  const Params& params = input.params;
  const std::size_t width = params[&MemorySettings::width];
  const std::size_t height = params[&MemorySettings::height];
  const std::size_t readers = params[&MemorySettings::readers];
  Table table(device, params, sink);
  require_memory(device, std::max(8.0 * params[&MemorySettings::length], 4.0 * readers));
  const std::vector<Device> devices = table.devices(8.0 * width * height);
  table.measure_limit();
  measure_gathers(table, device, params);
  for (const Device& on : devices) measure_transposes(table, on, width, height);
  measure_lookups(table, device, readers);
}

}  // namespace

const Fields<MemorySettings>& MemorySettings::fields() {
  static const Fields<MemorySettings> fields = [] {
    using S = MemorySettings;
    Declarations<S> d;
    d.number(&S::length, "memory.length", "Length", 0, kLongest, "Elements in each array.");
    d.number(&S::offset, "memory.offset", "Offset", 0, 64, "Elements that the offset reads start at.");
    d.number(&S::stride, "memory.stride", "Stride", 1, 64, "Elements from one strided read to the next.");
    d.number(&S::width, "memory.width", "Matrix width", 0, 0x1p36, "Columns of the matrix to transpose.");
    d.number(&S::height, "memory.height", "Matrix height", 0, 0x1p36, "Rows of the matrix to transpose.");
    d.number(&S::readers, "memory.readers", "Table readers", 0, kLongest,
             "Threads that each read 128 entries of the small table.");
    return d.take();
  }();
  return fields;
}

DemoInfo memory_demo() {
  return {
      .name = "memory",
      .title = "Memory access",
      .explanation =
          "Memory is fetched in 32-byte sectors, so a warp is fastest when its lanes read neighbours. A "
          "transpose cannot both read and write that way unless it turns each tile in shared memory, whose "
          "32 banks have a rule of their own. The last rows read one small table from each kind of memory.",
      .params = params_of<MemorySettings>(),
      .bench = bench_memory};
}

}  // namespace lucida::lab
