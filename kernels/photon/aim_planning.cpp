#include "kernels/photon/aim_planning.h"

#include <algorithm>
#include <numeric>

namespace lucida::kernels {
namespace {

constexpr std::size_t kMostTargets = 16;
/// Targets are chosen among this many casters.
constexpr std::size_t kMostCandidates = 256;
constexpr double kEvenShare = 0.1;
constexpr double kNeighbourShare = 0.3;

/// A little larger, so that a sphere's own rim is not the target's.
vec4 sphere_around(const Bounds& box) { return {box.centre(), 1.001F * box.radius()}; }

/// A much smaller caster would get too few of the photons that the sphere gets.
bool serves(vec4 target, const Bounds& box) {
  const vec3 farthest = glm::max(abs(box.lo - vec3(target)), abs(box.hi - vec3(target)));
  return length(farthest) <= target.w && 4 * box.radius() > target.w;
}

}  // namespace

std::vector<vec4> choose_targets(std::span<const Bounds> casters, vec3 eye) {
  std::vector<std::pair<float, const Bounds*>> ranked;
  for (const Bounds& box : casters) {
    if (box.radius() > 0) ranked.emplace_back(distance(box.centre(), eye) / box.radius(), &box);
  }
  const std::size_t candidates = std::min(ranked.size(), kMostCandidates);
  std::ranges::partial_sort(ranked, ranked.begin() + static_cast<std::ptrdiff_t>(candidates));
  std::vector<vec4> targets;
  Bounds rest;
  for (std::size_t i = 0; i < ranked.size(); ++i) {
    const Bounds& box = *ranked[i].second;
    if (i < candidates && std::ranges::any_of(targets, [&box](vec4 target) { return serves(target, box); }))
      continue;
    if (i < candidates && targets.size() + 1 < kMostTargets) {
      targets.push_back(sphere_around(box));
    } else {
      rest.grow(box);
    }
  }
  if (!rest.empty()) targets.push_back(sphere_around(rest));
  return targets;
}

void favor(std::span<double> worth, const std::vector<bool>& chosen) {
  double theirs = 0;
  double rest = 0;
  for (std::size_t bin = 0; bin < worth.size(); ++bin) (chosen[bin] ? theirs : rest) += worth[bin];
  if (theirs == 0 || theirs >= rest) return;
  for (std::size_t bin = 0; bin < worth.size(); ++bin) worth[bin] *= chosen[bin] ? rest / theirs : 1;
}

std::vector<float> cumulative_probabilities(std::span<const double> worth, u32 side) {
  std::vector<double> spread(worth.size());
  for (std::size_t bin = 0; bin < worth.size(); ++bin) {
    const std::size_t ring = bin / side % side;
    const std::size_t first = bin - bin % side;
    const double around =
        std::max({worth[first + (bin + 1) % side], worth[first + (bin + side - 1) % side],
                  worth[ring > 0 ? bin - side : bin], worth[ring + 1 < side ? bin + side : bin]});
    spread[bin] = worth[bin] + kNeighbourShare * around;
  }
  const double total = std::reduce(spread.begin(), spread.end());
  const double even = total > 0 ? kEvenShare : 1;
  std::vector<float> cumulative{0};
  double sum = 0;
  for (const double share : spread) {
    sum += even / static_cast<double>(worth.size()) + (total > 0 ? (1 - even) * share / total : 0);
    cumulative.push_back(static_cast<float>(sum));
  }
  cumulative.back() = 1;
  return cumulative;
}

}  // namespace lucida::kernels
