#include "kernels/exec/parallel.h"
#include "kernels/lab/grid.cuh"
#include "kernels/lab/vector_add.h"

namespace lucida::lab {
namespace {

// Many short-lived blocks keep the part of memory in use compact, which DRAM rewards.
constexpr unsigned kWaves = 64;

Launched vector_add_on_cpu(const Device&, const VectorAdd& v) {
  parallel_for(v.n, [v](size_t i) { v.c[i] = v.a[i] + v.b[i]; });
  return {};
}

__global__ void add_in_one_block(const float* a, const float* b, float* c, size_t n) {
  for (size_t i = threadIdx.x; i < n; i += blockDim.x) c[i] = a[i] + b[i];
}

// @grid 1
Launched one_block(const Device& device, const VectorAdd& v) {
  const Grid grid{1, v.shape.block};
  return launch_kernel(device, add_in_one_block, grid, v.a, v.b, v.c, v.n);
}

__global__ void add_one_each(const float* a, const float* b, float* c, size_t n) {
  const size_t i = thread_index();
  if (i < n) c[i] = a[i] + b[i];  // the last block may hang over the end
}

// @grid n / block
Launched one_each(const Device& device, const VectorAdd& v) {
  const Grid grid{v.shape.covering(v.n), v.shape.block};
  return launch_kernel(device, add_one_each, grid, v.a, v.b, v.c, v.n);
}

__global__ void add_grid_stride(const float* a, const float* b, float* c, size_t n) {
  for (size_t i = thread_index(); i < n; i += thread_count()) c[i] = a[i] + b[i];
}

// @grid min(n / block, 64 * resident)
Launched grid_stride(const Device& device, const VectorAdd& v) {
  const Grid grid{v.shape.striding(device, v.n, kWaves), v.shape.block};
  return launch_kernel(device, add_grid_stride, grid, v.a, v.b, v.c, v.n);
}

__global__ void add_four_at_once(const float* a, const float* b, float* c, size_t n) {
  for (size_t i = thread_index(); i < n / 4; i += thread_count()) {
    const float4 x = reinterpret_cast<const float4*>(a)[i];
    const float4 y = reinterpret_cast<const float4*>(b)[i];
    reinterpret_cast<float4*>(c)[i] = {x.x + y.x, x.y + y.y, x.z + y.z, x.w + y.w};
  }
  const size_t left_over = n / 4 * 4 + thread_index();
  if (left_over < n) c[left_over] = a[left_over] + b[left_over];
}

// @grid min(floor(n / 4) / block, 64 * resident)
Launched four_at_once(const Device& device, const VectorAdd& v) {
  const Grid grid{v.shape.striding(device, v.n / 4, kWaves), v.shape.block};
  return launch_kernel(device, add_four_at_once, grid, v.a, v.b, v.c, v.n);
}

}  // namespace

Variants<VectorAdd> vector_add_variants() {
  static constexpr Variant<VectorAdd> kVariants[] = {
      {"cpu", RunsOn::kCpu, vector_add_on_cpu, "a loop on all cores"},
      {"one block", RunsOn::kCuda, one_block, "one multiprocessor does it all"},
      {"thread per element", RunsOn::kCuda, one_each, "as many blocks as it takes"},
      {"grid-stride", RunsOn::kCuda, grid_stride, "any grid covers any length"},
      {"vector loads", RunsOn::kCuda, four_at_once, "16 bytes a load"},
  };
  return kVariants;
}

}  // namespace lucida::lab
