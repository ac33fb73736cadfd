#include "kernels/exec/check.h"
#include "kernels/exec/code_probe.h"

namespace lucida {
namespace {

__global__ void probe() {}

}  // namespace

std::string describe_gpu_code() {
  cudaFuncAttributes code{};
  if (const cudaError_t status = cudaFuncGetAttributes(&code, probe); status != cudaSuccess) {
    cudaGetLastError();
    return std::string("none: ") + cudaGetErrorString(status);
  }
  // The build makes each binary from PTX of the same version; only the driver's compiler mixes them.
  if (code.ptxVersion == code.binaryVersion) return "native (sm_" + std::to_string(code.binaryVersion) + ")";
  return "PTX (compute_" + std::to_string(code.ptxVersion) + "), compiled by the driver";
}

bool has_gpu_code() {
  cudaFuncAttributes code{};
  const cudaError_t status = cudaFuncGetAttributes(&code, probe);
  cudaGetLastError();
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) return false;
  check_cuda(status, "cudaFuncGetAttributes");
  return true;
}

}  // namespace lucida
