#include <vector>

#include "kernels/exec/parallel.h"
#include "kernels/lab/block_sum.cuh"
#include "kernels/lab/dot.h"

namespace lucida::lab {
namespace {

template <class T>
struct PlainSum {
  T sum;

  LUCIDA_HD void add_product(T a, T b) { sum += a * b; }
  LUCIDA_HD void operator+=(PlainSum other) { sum += other.sum; }
  T value() const { return sum; }
};

/// Kahan 1965: what each addition rounds away is kept, and given back in the next.
struct CompensatedSum {
  float sum;
  float excess;

  LUCIDA_HD void add(float term) {
    const float corrected = term - excess;
    const float next = sum + corrected;
    excess = (next - sum) - corrected;
    sum = next;
  }
  LUCIDA_HD void add_product(float a, float b) { add(a * b); }
  LUCIDA_HD void operator+=(CompensatedSum other) {
    add(other.sum);
    add(-other.excess);
  }
  double value() const { return double{sum} - excess; }
};

template <class Sum>
auto total(const Sum* partial, std::size_t count) {
  Sum sum{};
  for (std::size_t i = 0; i < count; ++i) sum += partial[i];
  return sum.value();
}

template <class Sum, class Args>
Launched dot_on_cpu(const Device&, const Args& d) {
  std::vector<Sum> partial(ceil_div(d.a.size, kDotStrip));
  parallel_for(partial.size(), [&](std::size_t strip) {
    Sum sum{};
    const std::size_t end = std::min(d.a.size, (strip + 1) * kDotStrip);
    for (std::size_t i = strip * kDotStrip; i < end; ++i) sum.add_product(d.a[i], d.b[i]);
    partial[strip] = sum;
  });
  *d.result = total(partial.data(), partial.size());
  return {};
}

template <class Sum, class A, class B>
__device__ Sum strided_products(View<const A> a, View<const B> b) {
  Sum sum{};
  for (std::size_t i = thread_index(); i < a.size; i += thread_count()) sum.add_product(a[i], b[i]);
  return sum;
}

template <class Sum>
__global__ void dot_shared(View<const float> a, View<const float> b, Sum* partial) {
  const Sum sum = tree_sum(strided_products<Sum>(a, b));
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

template <class Sum, class A = float, class B = float>
__global__ void dot_shuffle(View<const A> a, View<const B> b, Sum* partial) {
  const Sum sum = shuffle_sum(strided_products<Sum>(a, b));
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

template <class Sum>
__global__ void dot_by_fours(View<const float> a, View<const float> b, Sum* partial) {
  Sum sum{};
  for (std::size_t i = thread_index(); i < a.size / 4; i += thread_count()) {
    const float4 x = reinterpret_cast<const float4*>(a.data)[i];
    const float4 y = reinterpret_cast<const float4*>(b.data)[i];
    sum.add_product(x.x, y.x);
    sum.add_product(x.y, y.y);
    sum.add_product(x.z, y.z);
    sum.add_product(x.w, y.w);
  }
  const std::size_t left_over = a.size / 4 * 4 + thread_index();
  if (left_over < a.size) sum.add_product(a[left_over], b[left_over]);
  sum = shuffle_sum(sum);
  if (threadIdx.x == 0) partial[blockIdx.x] = sum;
}

template <class Sum, auto kKernel, class Args>
Launched dot_on_gpu(const Device& device, const Args& d) {
  auto* partial = reinterpret_cast<Sum*>(d.partial.data());
  auto* on_host = reinterpret_cast<Sum*>(d.host_partial.data());
  const Launched launched = launch_kernel(device, kKernel, {d.blocks, d.block}, d.a, d.b, partial);
  copy<Sum>(device, {on_host, d.blocks}, {partial, d.blocks});
  device.synchronize();
  *d.result = total(on_host, d.blocks);
  return launched;
}

using Float = PlainSum<float>;
using Double = PlainSum<double>;
using Exact = PlainSum<u128>;

}  // namespace

Variants<Dot> float_dot_variants() {
  static constexpr Variant<Dot> kVariants[] = {
      {"cpu float", RunsOn::kCpu, dot_on_cpu<Float>, "long running sums"},
      {"shared memory", RunsOn::kCuda, dot_on_gpu<Float, dot_shared<Float>>, "a tree in each block"},
      {"warp shuffles", RunsOn::kCuda, dot_on_gpu<Float, dot_shuffle<Float>>, "the tree moves to registers"},
      {"vector loads", RunsOn::kCuda, dot_on_gpu<Float, dot_by_fours<Float>>, "16 bytes a load"},
  };
  return kVariants;
}

Variants<Dot> accurate_dot_variants() {
  static constexpr Variant<Dot> kVariants[] = {
      {"cpu compensated", RunsOn::kCpu, dot_on_cpu<CompensatedSum>, "Kahan's sum in floats"},
      {"cpu double", RunsOn::kCpu, dot_on_cpu<Double>, "only the inputs are floats"},
      {"compensated", RunsOn::kCuda, dot_on_gpu<CompensatedSum, dot_by_fours<CompensatedSum>>,
       "Kahan's sum in floats"},
      {"double", RunsOn::kCuda, dot_on_gpu<Double, dot_by_fours<Double>>, "only the inputs are floats"},
  };
  return kVariants;
}

Variants<ExactDot> exact_dot_variants() {
  static constexpr Variant<ExactDot> kVariants[] = {
      {"cpu integers", RunsOn::kCpu, dot_on_cpu<Exact>, "a 128-bit sum"},
      {"integers", RunsOn::kCuda, dot_on_gpu<Exact, dot_shuffle<Exact, u32, u64>>, "a 128-bit sum"},
  };
  return kVariants;
}

}  // namespace lucida::lab
