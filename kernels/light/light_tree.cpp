#include "kernels/light/light_tree.h"

#include <algorithm>
#include <bit>
#include <span>

#include "kernels/exec/parallel.h"

namespace lucida::kernels {
namespace {

/// What a trail's 32 bits can hold.
constexpr int kMaxDepth = 31;
constexpr std::size_t kParallelLights = 1024;

LightNode enclose(std::span<const LightExtent> lights) {
  LightNode node{.light = lights[0].light};
  Bounds box;
  for (const LightExtent& light : lights) {
    box.grow(light.bounds);
    node.intensity += light.intensity;
    node.two_sided |= light.two_sided;
    node.axis += light.two_sided && dot(light.axis, lights[0].axis) < 0 ? -light.axis : light.axis;
  }
  node.centre = box.centre();
  node.radius = box.radius();
  node.axis = unit_or(node.axis, lights[0].axis);
  node.cos_spread = 1;
  for (const LightExtent& light : lights) {
    const float cosine = node.two_sided ? fabsf(dot(node.axis, light.axis)) : dot(node.axis, light.axis);
    node.cos_spread = std::min({node.cos_spread, cosine, light.cos_spread});
  }
  return node;
}

/// At the middle of the longest side, or by count where that would make the tree too deep.
std::size_t split(std::span<LightExtent> lights, int depth) {
  Bounds centres;
  for (const LightExtent& light : lights) centres.grow(light.bounds.centre());
  const vec3 extent = centres.extent();
  const int axis = extent.x == max_component(extent) ? 0 : extent.y >= extent.z ? 1 : 2;
  const auto position = [axis](const LightExtent& light) { return light.bounds.centre()[axis]; };
  const std::size_t right =
      std::ranges::partition(lights, [&](float x) { return x < centres.centre()[axis]; }, position).size();
  if (right > 0 && right < lights.size() &&
      depth + static_cast<int>(std::bit_width(lights.size())) < kMaxDepth) {
    return lights.size() - right;
  }
  std::ranges::nth_element(lights, lights.begin() + lights.size() / 2, {}, position);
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
