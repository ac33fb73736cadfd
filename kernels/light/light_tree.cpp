#include "kernels/light/light_tree.h"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>

#include "kernels/exec/parallel.h"

namespace lucida::kernels {
namespace {

/// What a trail's 32 bits can hold.
constexpr int kMaxDepth = 31;
constexpr std::size_t kParallelLights = 1024;

constexpr int kSplitBins = 12;

/// cos(min(a + b, pi)), from the cosines of a and b.
float cos_of_sum(float cos_a, float cos_b) {
  return cos_a <= -cos_b ? -1 : cos_a * cos_b - safe_sqrt((1 - sqr(cos_a)) * (1 - sqr(cos_b)));
}

/// Some lights, as far as the cost of a node over them goes.
struct LightCluster {
  Bounds bounds;
  float intensity = 0;
  float count = 0;
  /// The sum of the mean directions in their cones. Its length tells how wide a cone holds them all, with no
  /// trigonometry.
  vec3 directions{0};

  void add(const LightCluster& other) {
    bounds.grow(other.bounds);
    intensity += other.intensity;
    count += other.count;
    directions += other.directions;
  }

  /// The surface area orientation heuristic, for a bounding sphere.
  double cost() const {
    const float cosine = std::min(2 * length(directions) / count - 1, 1.0F);
    // The cosine-weighted solid angle that is lit: from pi for one normal to 4 pi for all.
    const float lit =
        cosine > 0 ? 2 - cosine + kPi / 2 * safe_sqrt(1 - sqr(cosine)) : glm::mix(2 + kPi / 2, 4.0F, -cosine);
    return static_cast<double>(intensity) * lit * length_squared(bounds.extent());
  }
};

LightNode enclose(std::span<const LightExtent> lights) {
  LightNode node{.cos_emission = 1, .light = lights[0].light};
  Bounds box;
  for (const LightExtent& light : lights) {
    box.grow(light.bounds);
    node.intensity += light.intensity;
    node.two_sided |= light.two_sided ? 1 : 0;
    node.cos_emission = std::min(node.cos_emission, light.cos_emission);
    node.axis += light.two_sided && dot(light.axis, lights[0].axis) < 0 ? -light.axis : light.axis;
  }
  node.centre = box.centre();
  node.radius = box.radius();
  node.axis = unit_or(node.axis, lights[0].axis);
  node.cos_spread = 1;
  for (const LightExtent& light : lights) {
    const float cosine = node.two_sided != 0 ? fabsf(dot(node.axis, light.axis)) : dot(node.axis, light.axis);
    node.cos_spread = std::min(node.cos_spread, cos_of_sum(cosine, light.cos_spread));
  }
  return node;
}

/// The cheapest cut between two bins: its cost, and the first bin on the right.
std::pair<double, int> best_cut(const std::array<LightCluster, kSplitBins>& bins) {
  std::array<double, kSplitBins> left_costs{};
  LightCluster left;
  double left_cost = kInfinity;
  for (int i = 0; i < kSplitBins; ++i) {
    left_costs[i] = left_cost;
    if (bins[i].count == 0) continue;
    left.add(bins[i]);
    left_cost = left.cost();
  }
  std::pair<double, int> best{kInfinity, 0};
  LightCluster right;
  for (int i = kSplitBins - 1; i > 0; --i) {
    if (bins[i].count == 0) continue;
    right.add(bins[i]);
    best = std::min(best, {left_costs[i] + right.cost(), i});
  }
  return best;
}

/// Where it is cheapest, or by count where that would make the tree too deep.
std::size_t split(std::span<LightExtent> lights, int depth) {
  if (lights.size() == 2) return 1;
  Bounds centres;
  for (const LightExtent& light : lights) centres.grow(light.bounds.centre());
  const vec3 extent = centres.extent();
  const auto bins_of = [&](const LightExtent& light) {
    const vec3 along = (light.bounds.centre() - centres.lo) / glm::max(extent, 1e-30F);
    return glm::clamp(glm::ivec3(along * float{kSplitBins}), 0, kSplitBins - 1);
  };
  std::array<std::array<LightCluster, kSplitBins>, 3> bins;
  for (const LightExtent& light : lights) {
    const float side = light.two_sided && dot(light.axis, lights[0].axis) < 0 ? -1 : 1;
    const LightCluster alone{light.bounds, light.intensity, 1,
                             light.axis * (side * (1 + light.cos_spread) / 2)};
    const glm::ivec3 bin = bins_of(light);
    for (int axis = 0; axis < 3; ++axis) bins[axis][bin[axis]].add(alone);
  }
  const std::array cuts{best_cut(bins[0]), best_cut(bins[1]), best_cut(bins[2])};
  const auto best = std::ranges::min_element(cuts);
  if (best->first < kInfinity && depth + static_cast<int>(std::bit_width(lights.size())) < kMaxDepth) {
    const auto axis = static_cast<int>(best - cuts.begin());
    const auto on_left = [&](const LightExtent& light) { return bins_of(light)[axis] < best->second; };
    return lights.size() - std::ranges::partition(lights, on_left).size();
  }
  const int longest = extent.x == max_component(extent) ? 0 : extent.y >= extent.z ? 1 : 2;
  std::ranges::nth_element(lights, lights.begin() + lights.size() / 2, {},
                           [longest](const LightExtent& light) { return light.bounds.centre()[longest]; });
  return lights.size() / 2;
}

/// The nodes below this one start at `children`. Over n lights there are 2n - 2 of them.
void build(LightTree& tree, u32 node, u32 children, std::span<LightExtent> lights, u32 trail, int depth) {
  tree.nodes[node] = enclose(lights);
  if (lights.size() == 1) {
    tree.trails[lights[0].light] = trail | 1U << depth;
    return;
  }
  tree.nodes[node].children = children;
  const auto left = static_cast<u32>(split(lights, depth));
  const auto build_side = [&](std::size_t side) {
    if (side == 0) return build(tree, children, children + 2, lights.first(left), trail, depth + 1);
    build(tree, children + 1, children + 2 * left, lights.subspan(left), trail | 1U << depth, depth + 1);
  };
  if (lights.size() >= kParallelLights) return parallel_for(2, build_side);
  build_side(0);
  build_side(1);
}

}  // namespace

LightTree build_light_tree(std::vector<LightExtent> lights) {
  const std::size_t light_count = lights.size();
  std::erase_if(lights, [](const LightExtent& light) { return !(light.intensity > 0); });
  if (lights.empty()) return {};
  LightTree tree{std::vector<LightNode>(2 * lights.size() - 1), std::vector<u32>(light_count)};
  build(tree, 0, 1, lights, 0, 0);
  return tree;
}

}  // namespace lucida::kernels
