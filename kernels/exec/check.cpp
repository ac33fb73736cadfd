#include "kernels/exec/check.h"

#include <string>

namespace lucida {

CudaError::CudaError(cudaError_t code, const char* call)
    : Error(std::string(call) + " failed: " + cudaGetErrorString(code)), code_(code) {
  cudaGetLastError();  // or the next launch check would report this error again
}

}  // namespace lucida
