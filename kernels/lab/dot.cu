#include <numeric>
#include <vector>

#include "kernels/exec/parallel.h"
#include "kernels/lab/block_sum.cuh"
#include "kernels/lab/dot.h"

namespace lucida::lab {
namespace {

/// Kahan 1965: what each addition rounds away is kept, and given back in the next.
struct CompensatedSum {
  float sum;
  float lost;

  __host__ __device__ void operator+=(float term) {
    const float corrected = term + lost;
    const float next = sum + corrected;
    lost = corrected - (next - sum);
    sum = next;
  }
  __host__ __device__ void operator+=(CompensatedSum other) {
    *this += other.sum;
    *this += other.lost;
  }
};

template <class Sum>
auto add_up(const Sum* partial, size_t count) {
  if constexpr (std::is_class_v<Sum>) {
    double sum = 0;
    for (size_t i = 0; i < count; ++i) sum += double{partial[i].sum} + partial[i].lost;
    return sum;
  } else {
    return std::accumulate(partial, partial + count, Sum{});
  }
}

template <class Sum, class Product = Sum, class Args>
Launched dot_on_cpu(const Device&, const Args& d) {
  std::vector<Sum> partial(ceil_div(d.a.size, kDotStrip));
  parallel_for(partial.size(), [&](size_t strip) {
    Sum sum{};
    const size_t end = std::min(d.a.size, (strip + 1) * kDotStrip);
    for (size_t i = strip * kDotStrip; i < end; ++i) sum += Product{d.a[i]} * d.b[i];
    partial[strip] = sum;
  });
  *d.result = add_up(partial.data(), partial.size());
  return {};
}

__global__ void dot_shared(const float* a, const float* b, size_t n, float* partial) {
  float sum = 0;
  for (size_t i = thread_index(); i < n; i += thread_count()) sum += a[i] * b[i];
  sum = tree_sum(sum);
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

__global__ void dot_shuffle(const float* a, const float* b, size_t n, float* partial) {
  float sum = 0;
  for (size_t i = thread_index(); i < n; i += thread_count()) sum += a[i] * b[i];
  sum = shuffle_sum(sum);
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

template <class Sum, class Product = Sum>
__global__ void dot_by_fours(const float* a, const float* b, size_t n, Sum* partial) {
  Sum sum{};
  for (size_t i = thread_index(); i < n / 4; i += thread_count()) {
    const float4 x = reinterpret_cast<const float4*>(a)[i];
    const float4 y = reinterpret_cast<const float4*>(b)[i];
    sum += Product{x.x} * y.x;
    sum += Product{x.y} * y.y;
    sum += Product{x.z} * y.z;
    sum += Product{x.w} * y.w;
  }
  const size_t left_over = n / 4 * 4 + thread_index();
  if (left_over < n) sum += Product{a[left_over]} * b[left_over];
  sum = shuffle_sum(sum);
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

__global__ void dot_integers(const unsigned* a, const unsigned long long* b, size_t n, u128* partial) {
  u128 sum = 0;
  for (size_t i = thread_index(); i < n; i += thread_count()) sum += u128{a[i]} * b[i];
  sum = shuffle_sum(sum);
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

/// The kernel leaves one sum a block, and the host adds those.
// @grid min(n / block, resident)
template <auto kKernel, class Sum = float, class B = float, class Args>
Launched dot_on_gpu(const Device& device, const Args& d) {
  auto* partial = reinterpret_cast<Sum*>(d.partial.data());
  auto* on_host = reinterpret_cast<Sum*>(d.host_partial.data());
  const auto* b = reinterpret_cast<const B*>(d.b.data);
  const Launched launched =
      launch_kernel(device, kKernel, {d.blocks, d.block}, d.a.data, b, d.a.size, partial);
  copy<Sum>(device, {on_host, d.blocks}, {partial, d.blocks});
  device.synchronize();
  *d.result = add_up(on_host, d.blocks);
  return launched;
}

}  // namespace

Variants<Dot> float_dot_variants() {
  static constexpr Variant<Dot> kVariants[] = {
      {"cpu float", RunsOn::kCpu, dot_on_cpu<float>, "long running sums"},
      {"shared memory", RunsOn::kCuda, dot_on_gpu<dot_shared>, "a tree in each block"},
      {"warp shuffles", RunsOn::kCuda, dot_on_gpu<dot_shuffle>, "the tree moves to registers"},
      {"vector loads", RunsOn::kCuda, dot_on_gpu<dot_by_fours<float>>, "16 bytes a load"},
  };
  return kVariants;
}

Variants<Dot> accurate_dot_variants() {
  static constexpr Variant<Dot> kVariants[] = {
      {"cpu compensated", RunsOn::kCpu, dot_on_cpu<CompensatedSum, float>, "Kahan's sum in floats"},
      {"cpu double", RunsOn::kCpu, dot_on_cpu<double>, "only the inputs are floats"},
      // @sum float2
      {"compensated", RunsOn::kCuda, dot_on_gpu<dot_by_fours<CompensatedSum, float>, CompensatedSum>,
       "Kahan's sum in floats"},
      // @sum double
      {"double", RunsOn::kCuda, dot_on_gpu<dot_by_fours<double>, double>, "only the inputs are floats"},
  };
  return kVariants;
}

Variants<ExactDot> exact_dot_variants() {
  static constexpr Variant<ExactDot> kVariants[] = {
      {"cpu integers", RunsOn::kCpu, dot_on_cpu<u128>, "a 128-bit sum"},
      // @sum uint128
      {"integers", RunsOn::kCuda, dot_on_gpu<dot_integers, u128, unsigned long long>, "a 128-bit sum"},
  };
  return kVariants;
}

}  // namespace lucida::lab
