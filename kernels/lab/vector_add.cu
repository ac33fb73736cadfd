#include "kernels/exec/parallel.h"
#include "kernels/lab/grid.cuh"
#include "kernels/lab/vector_add.h"

namespace lucida::lab {
namespace {

// Many short-lived blocks keep the part of memory in use compact, which DRAM rewards.
constexpr unsigned kWaves = 64;

Launched vector_add_on_cpu(const Device&, const VectorAdd& v) {
  parallel_for(v.n, [v](std::size_t i) { v.c[i] = v.a[i] + v.b[i]; });
  return {};
}

__global__ void add_in_one_block(VectorAdd v) {
  for (std::size_t i = threadIdx.x; i < v.n; i += blockDim.x) v.c[i] = v.a[i] + v.b[i];
}

Launched one_block(const Device& device, const VectorAdd& v) {
  return launch_kernel(device, add_in_one_block, {1, v.shape.block}, v);
}

__global__ void add_one_each(VectorAdd v) {
  const std::size_t i = thread_index();
  if (i < v.n) v.c[i] = v.a[i] + v.b[i];  // the last block may hang over the end
}

Launched one_each(const Device& device, const VectorAdd& v) {
  return launch_kernel(device, add_one_each, {v.shape.covering(v.n), v.shape.block}, v);
}

__global__ void add_grid_stride(VectorAdd v) {
  for (std::size_t i = thread_index(); i < v.n; i += thread_count()) v.c[i] = v.a[i] + v.b[i];
}

Launched grid_stride(const Device& device, const VectorAdd& v) {
  return launch_kernel(device, add_grid_stride, {v.shape.striding(device, v.n, kWaves), v.shape.block}, v);
}

__global__ void add_four_at_once(VectorAdd v) {
  for (std::size_t i = thread_index(); i < v.n / 4; i += thread_count()) {
    const float4 a = reinterpret_cast<const float4*>(v.a)[i];
    const float4 b = reinterpret_cast<const float4*>(v.b)[i];
    reinterpret_cast<float4*>(v.c)[i] = {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
  }
  const std::size_t left_over = v.n / 4 * 4 + thread_index();
  if (left_over < v.n) v.c[left_over] = v.a[left_over] + v.b[left_over];
}

Launched four_at_once(const Device& device, const VectorAdd& v) {
  const Grid grid{v.shape.striding(device, v.n / 4, kWaves), v.shape.block};
  return launch_kernel(device, add_four_at_once, grid, v);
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
