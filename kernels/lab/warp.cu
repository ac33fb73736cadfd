#include "kernels/exec/parallel.h"
#include "kernels/lab/grid.cuh"
#include "kernels/lab/warp.h"

namespace lucida::lab {
namespace {

constexpr LaunchShape kShape;

/// A chain of if and else, with a loop of its own on each path.
template <u32 kPath = 0>
__device__ u32 take_path(u32 path, u32 x, u32 rounds) {
  if constexpr (kPath + 1 < kMostPaths) {
    if (path != kPath) return take_path<kPath + 1>(path, x, rounds);
  }
  for (u32 round = 0; round < rounds; ++round) {
    x = x * path_factor(kPath) + 1;
    asm volatile("" : "+r"(x));  // or the compiler folds several rounds into one
  }
  return x;
}

// Neighbouring lanes take different paths, and the warp runs those paths one after another.
__global__ void branch_by_lane(Branches b) {
  const std::size_t i = thread_index();
  if (i < b.n) b.out[i] = take_path(i % b.paths, b.in[i], b.rounds);
}

// The same work, dealt so that a warp gets 32 elements that take one path.
__global__ void branch_by_warp(Branches b) {
  const std::size_t warp = thread_index() / kWarp;
  const u32 path = warp % b.paths;
  const std::size_t i = (warp - path) * kWarp + threadIdx.x % kWarp * b.paths + path;
  if (i < b.n) b.out[i] = take_path(path, b.in[i], b.rounds);
}

template <void (*kKernel)(Branches)>
Launched branch(const Device& device, const Branches& b) {
  const std::size_t deal = kWarp * b.paths;
  return launch_kernel(device, kKernel, {kShape.covering(ceil_div(b.n, deal) * deal), kShape.block}, b);
}

// In each of these, `cell` is the warp's own 32 words of shared memory.

__device__ u32 sum_in_shared(u32 x, u32 lane, u32* cell) {
  for (u32 distance = kWarp / 2; distance > 0; distance /= 2) {
    cell[lane] = x;
    __syncwarp();
    x += cell[lane ^ distance];
    __syncwarp();
  }
  return x;
}

__device__ u32 sum_by_shuffle(u32 x, u32, u32*) {
  for (u32 distance = kWarp / 2; distance > 0; distance /= 2) x += __shfl_xor_sync(kWholeWarp, x, distance);
  return x;
}

__device__ u32 count_by_shuffle(u32 x, u32 lane, u32* cell) { return sum_by_shuffle(x >> 31, lane, cell); }

__device__ u32 count_by_ballot(u32 x, u32, u32*) { return __popc(__ballot_sync(kWholeWarp, x >> 31)); }

// Hillis and Steele 1986.
__device__ u32 scan_in_shared(u32 x, u32 lane, u32* cell) {
  for (u32 distance = 1; distance < kWarp; distance *= 2) {
    cell[lane] = x;
    __syncwarp();
    if (lane >= distance) x += cell[lane - distance];
    __syncwarp();
  }
  return x;
}

__device__ u32 scan_by_shuffle(u32 x, u32 lane, u32*) {
  for (u32 distance = 1; distance < kWarp; distance *= 2) {
    const u32 below = __shfl_up_sync(kWholeWarp, x, distance);
    if (lane >= distance) x += below;
  }
  return x;
}

template <u32 (*kCollective)(u32, u32, u32*)>
__global__ void repeat_collective(Collective c) {
  __shared__ u32 cells[kShape.block];
  const std::size_t i = thread_index();
  const u32 lane = threadIdx.x % kWarp;
  const bool real = i < c.n;  // the others may not leave: a collective needs every lane
  u32 x = real ? c.in[i] : 0;
  for (u32 repeat = 0; repeat < c.repeats; ++repeat) {
    x = x * kCollectiveFactor + kCollective(real ? x : 0, lane, &cells[threadIdx.x - lane]);
  }
  if (real) c.out[i] = x;
}

template <void (*kKernel)(Collective)>
Launched collect(const Device& device, const Collective& c) {
  return launch_kernel(device, kKernel, {kShape.covering(c.n), kShape.block}, c);
}

Launched scan_on_cpu(const Device&, const Collective& c) {
  parallel_for(ceil_div<std::size_t>(c.n, kWarp), [c](std::size_t group) {
    const std::size_t first = group * kWarp;
    const std::size_t end = std::min(c.n, first + kWarp);
    std::copy(c.in + first, c.in + end, c.out + first);
    for (u32 repeat = 0; repeat < c.repeats; ++repeat) {
      u32 sum = 0;
      for (std::size_t i = first; i < end; ++i) {
        sum += c.out[i];
        c.out[i] = c.out[i] * kCollectiveFactor + sum;
      }
    }
  });
  return {};
}

}  // namespace

Variants<Branches> branch_variants() {
  static constexpr Variant<Branches> kVariants[] = {
      {"divergent", RunsOn::kCuda, branch<branch_by_lane>, "every warp runs every path"},
      {"warp-uniform", RunsOn::kCuda, branch<branch_by_warp>, "the same work, one path a warp"},
  };
  return kVariants;
}

Variants<Collective> sum_variants() {
  static constexpr Variant<Collective> kVariants[] = {
      {"sum shared", RunsOn::kCuda, collect<repeat_collective<sum_in_shared>>, "five stores and five loads"},
      {"sum shuffle", RunsOn::kCuda, collect<repeat_collective<sum_by_shuffle>>, "five shuffles"},
  };
  return kVariants;
}

Variants<Collective> vote_variants() {
  static constexpr Variant<Collective> kVariants[] = {
      {"vote shuffle", RunsOn::kCuda, collect<repeat_collective<count_by_shuffle>>, "a sum of ones"},
      {"vote ballot", RunsOn::kCuda, collect<repeat_collective<count_by_ballot>>, "one vote, one bit count"},
  };
  return kVariants;
}

Variants<Collective> scan_variants() {
  static constexpr Variant<Collective> kVariants[] = {
      {"scan cpu", RunsOn::kCpu, scan_on_cpu, "a running sum, on all cores"},
      {"scan shared", RunsOn::kCuda, collect<repeat_collective<scan_in_shared>>,
       "five stores and five loads"},
      {"scan shuffle", RunsOn::kCuda, collect<repeat_collective<scan_by_shuffle>>, "five shuffles"},
  };
  return kVariants;
}

}  // namespace lucida::lab
