// Turns CUDA status codes into exceptions that name the call.
#pragma once

#include <cuda_runtime_api.h>

#include "kernels/core/error.h"

namespace lucida {

class CudaError : public Error {
 public:
  CudaError(cudaError_t code, const char* call);
  cudaError_t code() const { return code_; }

 private:
  cudaError_t code_;
};

inline void check_cuda(cudaError_t code, const char* call) {
  if (code != cudaSuccess) throw CudaError(code, call);
}

/// Call after every <<<...>>>.
inline void check_launch(const char* kernel) { check_cuda(cudaGetLastError(), kernel); }

}  // namespace lucida

#define LUCIDA_CUDA(call) ::lucida::check_cuda((call), #call)
