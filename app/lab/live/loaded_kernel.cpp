#include "app/lab/live/loaded_kernel.h"

#include <array>
#include <bit>

#include "app/base/wording.h"
#include "app/lab/live/worker.h"
#include "kernels/core/format.h"
#include "kernels/exec/buffer.h"

namespace lucida::lab::live {
namespace {

constexpr unsigned kRegistersPerBlock = 1 << 16;
/// Any farther from an array, and an address may as well have come from another.
constexpr std::int64_t kNearBytes = 1 << 18;

}  // namespace

Message program_message(const char* job, const Program& program) {
  return {{{"job", job}, {"text", program.source.text}, {"entry", program.entry}, {"ptx", program.ptx}},
          {program.cubin}};
}

std::string describe_trespass(const CheckedAccess& access, u64 address,
                              std::span<const AllowedArray> arrays) {
  using Kind = CheckedAccess::Kind;
  if (access.kind == Kind::kAssert) return formatted("the assert on line {} failed", access.line);
  const std::string deed = formatted("line {} {}", access.line, access.writes ? "wrote" : "read");
  constexpr u64 kFarthest = (u64{1} << kAddressBits) - 1;
  if (address % access.bytes != 0 && address != kFarthest)
    return formatted("{0} {1} bytes at an address that is no multiple of {1}", deed, access.bytes);
  if (access.kind == Kind::kShared) return deed + " out of bounds, beyond the block's shared memory";
  if (access.kind == Kind::kLocal) return deed + " out of bounds, beyond the thread's own arrays";
  for (const AllowedArray& array : arrays) {
    const auto offset = static_cast<std::int64_t>(address - reinterpret_cast<u64>(array.data));
    const auto size = static_cast<std::int64_t>(array.bytes);
    const auto each = static_cast<std::int64_t>(array.element_bytes);
    if (array.name.empty() || offset < -kNearBytes || offset >= size + kNearBytes) continue;
    // A wide access may begin inside.
    const std::int64_t index = offset < 0 ? (offset - each + 1) / each : std::max(offset, size) / each;
    return formatted("{0} out of bounds, at {1}[{2}]: {1} has {3}", deed, array.name, index,
                     counted(size / each, "element"));
  }
  return deed + " out of bounds, outside every array";
}

LoadedKernel::LoadedKernel(Device device, const Message& program, Build build) : device_(std::move(device)) {
  std::vector<Diagnostic> reported_before;
  directives_ = read_directives(program.fields.at("text").get<std::string>(), reported_before);
  const Launch shape = launch_for(directives_, {});
  CheckedPtx checked;
  if (build == Build::kChecked) checked = add_bounds_checks(program.fields.at("ptx").get<std::string>());
  accesses_ = std::move(checked.accesses);
  // The checks take registers too, and the block must still fit.
  cudaJitOption option = cudaJitMaxRegisters;
  void* most_registers = std::bit_cast<void*>(
      std::size_t{std::min(255U, kRegistersPerBlock / std::bit_ceil(shape.threads_per_block()))});
  const void* image =
      accesses_.empty() ? static_cast<const void*>(program.blobs.at(0).data()) : checked.ptx.c_str();
  LUCIDA_CUDA(cudaLibraryLoadData(&library_, image, &option, &most_registers, accesses_.empty() ? 0 : 1,
                                  nullptr, nullptr, 0));
  LUCIDA_CUDA(
      cudaLibraryGetKernel(&kernel_, library_, program.fields.at("entry").get<std::string>().c_str()));
  // Above 48 KB, a kernel has to ask. It also loads the code, which is then no part of the first launch.
  LUCIDA_CUDA(cudaFuncSetAttribute(static_cast<const void*>(kernel_),
                                   cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   static_cast<int>(shape.shared_bytes)));
}

void LoadedKernel::launch(const Launch& shape, void** arguments) const {
  const cudaError_t code =
      cudaLaunchKernel(static_cast<const void*>(kernel_), {shape.grid.x, shape.grid.y},
                       {shape.block.x, shape.block.y}, arguments, shape.shared_bytes, device_.stream());
  if (code == cudaErrorInvalidValue || code == cudaErrorInvalidConfiguration ||
      code == cudaErrorLaunchOutOfResources) {
    throw KernelFailure(
        KernelFailure::Kind::kRefused,
        formatted("CUDA refuses to launch it with blocks of {} threads ({}): see its __launch_bounds__",
                  shape.threads_per_block(), cudaGetErrorString(code)));
  }
  check_cuda(code, "cudaLaunchKernel");
}

View<u8> LoadedKernel::variable(const char* name) const {
  void* address = nullptr;
  std::size_t bytes = 0;
  LUCIDA_CUDA(cudaLibraryGetGlobal(&address, &bytes, library_, name));
  return {static_cast<u8*>(address), bytes};
}

void LoadedKernel::set_constant(const std::string& name, const void* value) const {
  const View<u8> bytes = variable(name.c_str());
  copy(device_, bytes, {static_cast<const u8*>(value), bytes.size});
}

void LoadedKernel::allow(std::vector<AllowedArray> arrays) {
  if (accesses_.empty()) return;
  allowed_ = std::move(arrays);
  // One of no size ends the list.
  std::erase_if(allowed_, [](const AllowedArray& array) { return array.bytes == 0; });
  if (allowed_.size() >= kMostAllowedRanges) throw Error("the kernel needs too many passes to be checked");
  std::array<std::array<u64, 2>, kMostAllowedRanges> ranges{};
  for (std::size_t i = 0; i < allowed_.size(); ++i)
    ranges[i] = {reinterpret_cast<u64>(allowed_[i].data), allowed_[i].bytes};
  set_constant(kAllowedSymbol, ranges.data());
  device_.synchronize();
}

std::string LoadedKernel::trespass() const {
  if (accesses_.empty()) return {};
  const u64 word =
      download(device_, View<const u64>{reinterpret_cast<u64*>(variable(kTrespassSymbol).data), 1})[0];
  if (word == ~u64{0}) return {};
  return describe_trespass(accesses_.at(word >> kAddressBits), word & ((u64{1} << kAddressBits) - 1),
                           allowed_);
}

}  // namespace lucida::lab::live
