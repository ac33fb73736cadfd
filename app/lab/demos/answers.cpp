#include "app/lab/demos/answers.h"

#include <atomic>

#include "kernels/core/format.h"
#include "kernels/exec/parallel.h"
#include "kernels/lab/inputs.h"

namespace lucida::lab {
namespace {

constexpr double kFloatRounding = 0x1p-24;

u128 sum_of_cubes(std::size_t n) {
  const u128 sum = n == 0 ? 0 : u128{n} * (n - 1) / 2;
  return sum * sum;
}

}  // namespace

Verdict check_vector_add(const Device& device, View<float> c) {
  return compare(device, c, [](u64 i) { return random_float(i, 1) + random_float(i, 2); }, 0, "c");
}

Verdict check_transpose(const Device& device, View<float> out, std::size_t width, std::size_t height) {
  return compare(
      device, out, [=](u64 i) { return random_float(i % height * width + i / height, 1); }, 0, "out");
}

Verdict check_fill(const Device& device, View<float> out, float alpha) {
  return compare(device, out, [alpha](u64) { return alpha; }, 0, "out");
}

Verdict check_axpby(const Device& device, View<float> out, float alpha, float beta) {
  const auto axpby = [=](u64 i) {
    return static_cast<float>(double{alpha} * random_float(i, 1) + double{beta} * random_float(i, 2));
  };
  // A few roundings, which a fused multiply-add makes differently.
  return compare(device, out, axpby, 0x1p-22 * (std::abs(alpha) + std::abs(beta)) + 0x1p-126, "out");
}

std::int64_t sum_of_odds(std::size_t n) {
  std::atomic<std::int64_t> total = 0;
  parallel_ranges(n, [&total](std::size_t begin, std::size_t end) {
    std::int64_t sum = 0;
    for (std::size_t i = begin; i < end; ++i) sum += random_odd(i);
    total += sum;
  });
  return total;
}

Verdict check_exact_sum(double sum, double expected) {
  return {sum == expected, sum,
          sum == expected ? "" : formatted("the sum is {}, expected {}", sum, expected)};
}

Verdict check_dot(double result, std::size_t n, std::size_t roundings) {
  const auto exact = static_cast<double>(sum_of_cubes(n));
  const double error = std::abs(result - exact) / std::max(exact, 1.0);
  // With positive terms, each rounding adds at most this share.
  if (error <= roundings * kFloatRounding) return {true, result, formatted("error {:.1e}", error)};
  return {false, result, formatted("the sum is {:.9g}, expected {:.9g}", result, exact)};
}

Verdict check_exact_dot(u128 result, std::size_t n) {
  const bool right = result == sum_of_cubes(n);
  Verdict verdict{right, static_cast<u64>(result),
                  right ? "exact" : formatted("the sum is {}, expected {}", result, sum_of_cubes(n))};
  if (result > UINT64_MAX) verdict.value = static_cast<double>(result);
  return verdict;
}

}  // namespace lucida::lab
