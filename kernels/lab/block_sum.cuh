// Two ways to add up one value from each thread of a block. Thread 0 gets the total.
// The trees index from a pointer to the thread's own cell, since NVRTC then compiles their loops as nvcc
// does.
#pragma once

#include "kernels/lab/grid.cuh"

namespace lucida::lab {

constexpr unsigned kLargestBlock = 1024;

/// Each step folds the upper half onto the lower, so the working threads stay together in whole warps and
/// read neighbouring banks. The block's size is a power of two.
template <class T>
__device__ T tree_sum(T value) {
  __shared__ T cell[kLargestBlock];
  T* mine = &cell[threadIdx.x];
  *mine = value;
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) *mine += mine[half];
  }
  return *mine;
}

/// The value that the lane `distance` above holds. A shuffle moves one 32-bit register.
template <class T>
__device__ T shuffle_down(T value, unsigned distance) {
  unsigned words[sizeof(T) / sizeof(unsigned)];
  memcpy(words, &value, sizeof(T));
  for (unsigned& word : words) word = __shfl_down_sync(kWholeWarp, word, distance);
  memcpy(&value, words, sizeof(T));
  return value;
}

template <class T>
__device__ T warp_sum(T value) {
  for (unsigned half = kWarp / 2; half > 0; half /= 2) value += shuffle_down(value, half);
  return value;
}

/// A tree in registers: only one value a warp passes through shared memory, behind one barrier.
template <class T>
__device__ T shuffle_sum(T value) {
  __shared__ T of_warp[kLargestBlock / kWarp];
  value = warp_sum(value);
  if (threadIdx.x % kWarp == 0) of_warp[threadIdx.x / kWarp] = value;
  __syncthreads();
  if (threadIdx.x >= kWarp) return value;
  return warp_sum(threadIdx.x < blockDim.x / kWarp ? of_warp[threadIdx.x] : T{});
}

}  // namespace lucida::lab
