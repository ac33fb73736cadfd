#include <utility>

#include "kernels/exec/parallel.h"
#include "kernels/lab/grid.cuh"
#include "kernels/lab/unroll.h"

namespace lucida::lab {
namespace {

struct Fill {
  static LUCIDA_HD float value(const float*, const float*, float alpha, float, std::size_t) { return alpha; }
};

struct Axpby {
  static LUCIDA_HD float value(const float* x, const float* y, float alpha, float beta, std::size_t i) {
    return alpha * x[i] + beta * y[i];
  }
};

template <unsigned kFactor>
struct ByPragma {
  template <class Trip>
  static __device__ void loop(Trip trip) {
#pragma unroll kFactor
    for (unsigned k = 0; k < kUnrollTrips; ++k) trip(k);
  }
};

template <unsigned kFactor>
struct ByTemplate {
  template <class Trip, unsigned... kCopy>
  static __device__ void copies(Trip trip, unsigned k, std::integer_sequence<unsigned, kCopy...>) {
    (trip(k + kCopy), ...);
  }

  template <class Trip>
  static __device__ void loop(Trip trip) {
#pragma unroll 1
    for (unsigned k = 0; k < kUnrollTrips; k += kFactor) {
      copies(trip, k, std::make_integer_sequence<unsigned, kFactor>{});
    }
  }
};

// Unrolling pays by starting the next loads before the last store. __restrict__ is what allows that.
template <class Operation, class Unrolled>
__global__ void apply(const float* __restrict__ x, const float* __restrict__ y, float* __restrict__ out,
                      std::size_t n, float alpha, float beta) {
  const std::size_t first = std::size_t{blockIdx.x} * blockDim.x * kUnrollTrips + threadIdx.x;
  if (first + (kUnrollTrips - 1) * blockDim.x < n) {
    Unrolled::loop([&](unsigned k) {
      const std::size_t i = first + k * blockDim.x;
      out[i] = Operation::value(x, y, alpha, beta, i);
    });
  } else {  // the ragged end
#pragma unroll 1
    for (std::size_t i = first; i < n; i += blockDim.x) out[i] = Operation::value(x, y, alpha, beta, i);
  }
}

template <class Operation, class Unrolled>
Launched unroll_on_gpu(const Device& device, const Unroll& u) {
  const Grid grid{ceil_div<std::size_t>(u.n, u.block * kUnrollTrips), u.block};
  return launch_kernel(device, apply<Operation, Unrolled>, grid, u.x, u.y, u.out, u.n, u.alpha, u.beta);
}

template <class Operation>
Launched unroll_on_cpu(const Device&, const Unroll& u) {
  parallel_ranges(u.n, [&u](std::size_t begin, std::size_t end) {
    const Unroll v = u;  // a local copy, which no store can alias
    for (std::size_t i = begin; i < end; ++i) v.out[i] = Operation::value(v.x, v.y, v.alpha, v.beta, i);
  });
  return {};
}

template <class Operation>
constexpr Variant<Unroll> kVariants[] = {
    {"cpu", RunsOn::kCpu, unroll_on_cpu<Operation>, "a loop on all cores"},
    {"pragma 1", RunsOn::kCuda, unroll_on_gpu<Operation, ByPragma<1>>, "not unrolled"},
    {"pragma 2", RunsOn::kCuda, unroll_on_gpu<Operation, ByPragma<2>>, ""},
    {"pragma 4", RunsOn::kCuda, unroll_on_gpu<Operation, ByPragma<4>>, ""},
    {"pragma 8", RunsOn::kCuda, unroll_on_gpu<Operation, ByPragma<8>>, ""},
    {"pragma 16", RunsOn::kCuda, unroll_on_gpu<Operation, ByPragma<16>>, "no loop is left"},
    {"template 1", RunsOn::kCuda, unroll_on_gpu<Operation, ByTemplate<1>>, "not unrolled"},
    {"template 2", RunsOn::kCuda, unroll_on_gpu<Operation, ByTemplate<2>>, ""},
    {"template 4", RunsOn::kCuda, unroll_on_gpu<Operation, ByTemplate<4>>, ""},
    {"template 8", RunsOn::kCuda, unroll_on_gpu<Operation, ByTemplate<8>>, ""},
    {"template 16", RunsOn::kCuda, unroll_on_gpu<Operation, ByTemplate<16>>, "no loop is left"},
};

}  // namespace

Variants<Unroll> fill_variants() { return kVariants<Fill>; }
Variants<Unroll> axpby_variants() { return kVariants<Axpby>; }

}  // namespace lucida::lab
