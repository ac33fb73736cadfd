#include <algorithm>

#include "kernels/exec/parallel.h"
#include "kernels/lab/grid.cuh"
#include "kernels/lab/unroll.h"

namespace lucida::lab {
namespace {

template <unsigned kFactor>
__global__ void fill_by_pragma(const float* /*x*/, const float* /*y*/, float* out, size_t n, float alpha,
                               float /*beta*/) {
  // A thread's elements lie a block apart, so a warp's are neighbours.
  const size_t first = size_t{blockIdx.x} * blockDim.x * kUnrollTrips + threadIdx.x;
  if (first + (kUnrollTrips - 1) * blockDim.x < n) {
#pragma unroll kFactor
    for (unsigned k = 0; k < kUnrollTrips; ++k) {
      const size_t i = first + k * blockDim.x;
      out[i] = alpha;
    }
  } else {  // the ragged end
#pragma unroll 1
    for (size_t i = first; i < n; i += blockDim.x) out[i] = alpha;
  }
}

/// Unrolling pays by starting the next loads before the last store. __restrict__ is what allows that.
template <unsigned kFactor>
__global__ void axpby_by_pragma(const float* __restrict__ x, const float* __restrict__ y,
                                float* __restrict__ out, size_t n, float alpha, float beta) {
  // A thread's elements lie a block apart, so a warp's are neighbours.
  const size_t first = size_t{blockIdx.x} * blockDim.x * kUnrollTrips + threadIdx.x;
  if (first + (kUnrollTrips - 1) * blockDim.x < n) {
#pragma unroll kFactor
    for (unsigned k = 0; k < kUnrollTrips; ++k) {
      const size_t i = first + k * blockDim.x;
      out[i] = alpha * x[i] + beta * y[i];
    }
  } else {  // the ragged end
#pragma unroll 1
    for (size_t i = first; i < n; i += blockDim.x) out[i] = alpha * x[i] + beta * y[i];
  }
}

/// The compiler expands this recursion into kCopies calls in a row.
template <unsigned kCopies, class Work>
__device__ void repeat(Work work, size_t first, unsigned k) {
  work(first + k * blockDim.x);
  if constexpr (kCopies > 1) repeat<kCopies - 1>(work, first, k + 1);
}

/// Calls work(i) for each of this thread's elements. They lie a block apart, so a warp's are neighbours.
template <unsigned kFactor, class Work>
__device__ void loop_by_template(size_t n, Work work) {
  const size_t first = size_t{blockIdx.x} * blockDim.x * kUnrollTrips + threadIdx.x;
  if (first + (kUnrollTrips - 1) * blockDim.x < n) {
#pragma unroll 1
    for (unsigned k = 0; k < kUnrollTrips; k += kFactor) repeat<kFactor>(work, first, k);
  } else {  // the ragged end
#pragma unroll 1
    for (size_t i = first; i < n; i += blockDim.x) work(i);
  }
}

template <unsigned kFactor>
__global__ void fill_by_template(const float* /*x*/, const float* /*y*/, float* out, size_t n, float alpha,
                                 float /*beta*/) {
  loop_by_template<kFactor>(n, [&](size_t i) { out[i] = alpha; });
}

template <unsigned kFactor>
__global__ void axpby_by_template(const float* __restrict__ x, const float* __restrict__ y,
                                  float* __restrict__ out, size_t n, float alpha, float beta) {
  loop_by_template<kFactor>(n, [&](size_t i) { out[i] = alpha * x[i] + beta * y[i]; });
}

// @grid n / (kUnrollTrips * block)
template <auto kKernel>
Launched unroll_on_gpu(const Device& device, const Unroll& u) {
  const Grid grid{ceil_div<size_t>(u.n, u.block * kUnrollTrips), u.block};
  return launch_kernel(device, kKernel, grid, u.x, u.y, u.out, u.n, u.alpha, u.beta);
}

Launched fill_on_cpu(const Device&, const Unroll& u) {
  parallel_ranges(u.n, [&u](size_t begin, size_t end) { std::fill(u.out + begin, u.out + end, u.alpha); });
  return {};
}

Launched axpby_on_cpu(const Device&, const Unroll& u) {
  parallel_ranges(u.n, [&u](size_t begin, size_t end) {
    const Unroll v = u;  // a local copy, which no store can alias
    for (size_t i = begin; i < end; ++i) v.out[i] = v.alpha * v.x[i] + v.beta * v.y[i];
  });
  return {};
}

}  // namespace

Variants<Unroll> fill_variants() {
  static constexpr Variant<Unroll> kVariants[] = {
      {"fill cpu", RunsOn::kCpu, fill_on_cpu, "a loop on all cores"},
      {"fill pragma 1", RunsOn::kCuda, unroll_on_gpu<fill_by_pragma<1>>, "not unrolled"},
      {"fill pragma 2", RunsOn::kCuda, unroll_on_gpu<fill_by_pragma<2>>, ""},
      {"fill pragma 4", RunsOn::kCuda, unroll_on_gpu<fill_by_pragma<4>>, ""},
      {"fill pragma 8", RunsOn::kCuda, unroll_on_gpu<fill_by_pragma<8>>, ""},
      {"fill pragma 16", RunsOn::kCuda, unroll_on_gpu<fill_by_pragma<16>>, "no loop is left"},
      {"fill template 1", RunsOn::kCuda, unroll_on_gpu<fill_by_template<1>>, "not unrolled"},
      {"fill template 2", RunsOn::kCuda, unroll_on_gpu<fill_by_template<2>>, ""},
      {"fill template 4", RunsOn::kCuda, unroll_on_gpu<fill_by_template<4>>, ""},
      {"fill template 8", RunsOn::kCuda, unroll_on_gpu<fill_by_template<8>>, ""},
      {"fill template 16", RunsOn::kCuda, unroll_on_gpu<fill_by_template<16>>, "no loop is left"},
  };
  return kVariants;
}

Variants<Unroll> axpby_variants() {
  static constexpr Variant<Unroll> kVariants[] = {
      {"axpby cpu", RunsOn::kCpu, axpby_on_cpu, "a loop on all cores"},
      {"axpby pragma 1", RunsOn::kCuda, unroll_on_gpu<axpby_by_pragma<1>>, "not unrolled"},
      {"axpby pragma 2", RunsOn::kCuda, unroll_on_gpu<axpby_by_pragma<2>>, ""},
      {"axpby pragma 4", RunsOn::kCuda, unroll_on_gpu<axpby_by_pragma<4>>, ""},
      {"axpby pragma 8", RunsOn::kCuda, unroll_on_gpu<axpby_by_pragma<8>>, ""},
      {"axpby pragma 16", RunsOn::kCuda, unroll_on_gpu<axpby_by_pragma<16>>, "no loop is left"},
      {"axpby template 1", RunsOn::kCuda, unroll_on_gpu<axpby_by_template<1>>, "not unrolled"},
      {"axpby template 2", RunsOn::kCuda, unroll_on_gpu<axpby_by_template<2>>, ""},
      {"axpby template 4", RunsOn::kCuda, unroll_on_gpu<axpby_by_template<4>>, ""},
      {"axpby template 8", RunsOn::kCuda, unroll_on_gpu<axpby_by_template<8>>, ""},
      {"axpby template 16", RunsOn::kCuda, unroll_on_gpu<axpby_by_template<16>>, "no loop is left"},
  };
  return kVariants;
}

}  // namespace lucida::lab
