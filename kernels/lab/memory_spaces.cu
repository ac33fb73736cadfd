#include "kernels/lab/grid.cuh"
#include "kernels/lab/inputs.h"
#include "kernels/lab/memory.h"

namespace lucida::lab {
namespace {

__constant__ u32 constant_table[kTableSize];

template <class Read>
__device__ void sum_entries(const Lookup& l, Read read) {
  const std::size_t i = thread_index();
  if (i >= l.out.size) return;
  const u32 first = random_word(i / l.sharing, 2);
  u32 sum = 0;
#pragma unroll 16
  for (u32 k = 0; k < kTableReads; ++k) sum += read((first + k * kTableStep) % kTableSize);
  l.out[i] = sum;
}

__global__ void read_global(Lookup l, const u32* table, cudaTextureObject_t) {
  sum_entries(l, [table](u32 entry) { return table[entry]; });
}

// The constant cache serves one address at a time: a warp that asks for 32 different ones takes 32 turns.
__global__ void read_constant(Lookup l, const u32*, cudaTextureObject_t) {
  sum_entries(l, [](u32 entry) { return constant_table[entry]; });
}

__global__ void read_texture(Lookup l, const u32*, cudaTextureObject_t table) {
  sum_entries(l, [table](u32 entry) { return tex1Dfetch<u32>(table, static_cast<int>(entry)); });
}

__global__ void read_shared(Lookup l, const u32* table, cudaTextureObject_t) {
  __shared__ u32 shared_table[kTableSize];
  for (u32 entry = threadIdx.x; entry < kTableSize; entry += blockDim.x) shared_table[entry] = table[entry];
  __syncthreads();
  sum_entries(l, [](u32 entry) { return shared_table[entry]; });
}

template <auto kKernel>
Launched look_up(const Device& device, const Lookup& l) {
  constexpr LaunchShape kShape;
  const Grid grid{kShape.covering(l.out.size), kShape.block};
  return launch_kernel(device, kKernel, grid, l, l.table->global(), l.table->texture());
}

}  // namespace

LookupTable::LookupTable(const Device& device) : entries_(device, kTableSize) {
  fill_random(device, entries_.view(), 1);
  LUCIDA_CUDA(cudaMemcpyToSymbolAsync(constant_table, entries_.data(), entries_.bytes(), 0,
                                      cudaMemcpyDeviceToDevice, device.stream()));
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {entries_.data(), cudaCreateChannelDesc<u32>(), entries_.bytes()};
  const cudaTextureDesc unfiltered{};
  cudaTextureObject_t texture = 0;
  LUCIDA_CUDA(cudaCreateTextureObject(&texture, &resource, &unfiltered, nullptr));
  texture_ = texture;
}

LookupTable::~LookupTable() { cudaDestroyTextureObject(texture_); }

Variants<Lookup> lookup_variants() {
  static constexpr Variant<Lookup> kVariants[] = {
      {"global", RunsOn::kCuda, look_up<read_global>, "through the L1 cache"},
      {"constant", RunsOn::kCuda, look_up<read_constant>, "one address a turn"},
      {"texture", RunsOn::kCuda, look_up<read_texture>, "through the texture unit"},
      {"shared", RunsOn::kCuda, look_up<read_shared>, "each block copies the table first"},
  };
  return kVariants;
}

}  // namespace lucida::lab
