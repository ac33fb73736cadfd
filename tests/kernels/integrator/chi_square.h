// Pearson's test of a sampler of directions against the density that it claims.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "tests/support/random.h"

namespace lucida::test {

/// A sampler may give no direction; the density then integrates to less than 1.
using DirectionSampler = std::function<std::optional<vec3>(Random&)>;

/// How many standard deviations the statistic lies above its mean, by Wilson and Hilferty's cube root.
inline double chi_square_excess(const std::vector<double>& observed, const std::vector<double>& expected) {
  double statistic = 0;
  double cells = 0;
  double pooled_observed = 0;
  double pooled_expected = 0;
  for (std::size_t i = 0; i < observed.size(); ++i) {
    if (expected[i] < 10) {
      pooled_observed += observed[i];
      pooled_expected += expected[i];
      continue;
    }
    statistic += std::pow(observed[i] - expected[i], 2) / expected[i];
    ++cells;
  }
  statistic += std::pow(pooled_observed - pooled_expected, 2) / std::max(pooled_expected, 10.0);
  return (std::cbrt(statistic / cells) - 1 + 2 / (9 * cells)) / std::sqrt(2 / (9 * cells));
}

/// A right sampler exceeds this about once in 30,000 seeds.
constexpr double kChiSquareLimit = 4;

inline double chi_square_excess(const DirectionSampler& sample, const std::function<float(vec3)>& pdf) {
  constexpr int kRows = 16;
  constexpr int kColumns = 24;
  constexpr int kFine = 32;
  constexpr int kSamples = 60000;
  std::vector<double> observed(kRows * kColumns + 1);
  std::vector<double> expected(observed.size());
  Random random(7);
  for (int i = 0; i < kSamples; ++i) {
    const std::optional<vec3> w = sample(random);
    if (!w) {
      ++observed.back();
      continue;
    }
    const int row =
        std::min(static_cast<int>(std::acos(glm::clamp(w->z, -1.0F, 1.0F)) * kInvPi * kRows), kRows - 1);
    const int column = static_cast<int>((std::atan2(w->y, w->x) * kInvPi + 1) / 2 * kColumns) % kColumns;
    ++observed[row * kColumns + column];
  }
  expected.back() = kSamples;
  for (int y = 0; y < kRows * kFine; ++y) {
    const float polar = kPi * (static_cast<float>(y) + 0.5F) / (kRows * kFine);
    const double patch = std::sin(polar) * 2 * kPi * kPi / (kRows * kColumns * kFine * kFine);
    for (int x = 0; x < kColumns * kFine; ++x) {
      const vec2 around = sample_circle((static_cast<float>(x) + 0.5F) / (kColumns * kFine));
      const double count = pdf({std::sin(polar) * around, std::cos(polar)}) * patch * kSamples;
      expected[y / kFine * kColumns + x / kFine] += count;
      expected.back() -= count;
    }
  }
  // The integration's own error would swamp a nearly empty cell of failures.
  observed.back() += 0.02 * kSamples;
  expected.back() += 0.02 * kSamples;
  return chi_square_excess(observed, expected);
}

}  // namespace lucida::test
