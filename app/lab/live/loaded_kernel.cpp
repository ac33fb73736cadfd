#include "app/lab/live/loaded_kernel.h"

#include "app/lab/live/worker.h"
#include "kernels/core/format.h"

namespace lucida::lab::live {

Message program_message(const char* job, const Program& program) {
  return {{{"job", job}, {"text", program.source.text}, {"entry", program.entry}}, {program.cubin}};
}

LoadedKernel::LoadedKernel(Device device, const Message& program) : device_(std::move(device)) {
  std::vector<Diagnostic> reported_before;
  directives_ = read_directives(program.fields.at("text").get<std::string>(), reported_before);
  LUCIDA_CUDA(
      cudaLibraryLoadData(&library_, program.blobs.at(0).data(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  LUCIDA_CUDA(
      cudaLibraryGetKernel(&kernel_, library_, program.fields.at("entry").get<std::string>().c_str()));
  // Above 48 KB, a kernel has to ask. It also loads the code, which is then no part of the first launch.
  LUCIDA_CUDA(cudaFuncSetAttribute(static_cast<const void*>(kernel_),
                                   cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   static_cast<int>(launch_for(directives_, {}).shared_bytes)));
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

void LoadedKernel::set_constant(const std::string& name, const void* value) const {
  void* address = nullptr;
  std::size_t bytes = 0;
  LUCIDA_CUDA(cudaLibraryGetGlobal(&address, &bytes, library_, name.c_str()));
  LUCIDA_CUDA(cudaMemcpyAsync(address, value, bytes, cudaMemcpyHostToDevice, device_.stream()));
}

}  // namespace lucida::lab::live
