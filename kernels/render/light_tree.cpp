#include "kernels/render/light_tree.h"

#include <algorithm>
#include <bit>
#include <span>

namespace lucida {
namespace {

/// What a trail's 32 bits can hold.
constexpr int kMaxDepth = 31;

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

void build(LightTree& tree, u32 node, std::span<LightExtent> lights, u32 trail, int depth) {
  tree.nodes[node] = enclose(lights);
  if (lights.size() == 1) {
    tree.trails[lights[0].light] = trail | 1U << depth;
    return;
  }
  const auto children = static_cast<u32>(tree.nodes.size());
  tree.nodes[node].children = children;
  tree.nodes.resize(children + 2);
  const std::size_t left = split(lights, depth);
  build(tree, children, lights.first(left), trail, depth + 1);
  build(tree, children + 1, lights.subspan(left), trail | 1U << depth, depth + 1);
}

}  // namespace

LightTree build_light_tree(std::vector<LightExtent> lights, std::size_t light_count) {
  std::erase_if(lights, [](const LightExtent& light) { return !(light.intensity > 0); });
  if (lights.empty()) return {};
  LightTree tree{std::vector<LightNode>(1), std::vector<u32>(light_count)};
  build(tree, 0, lights, 0, 0);
  return tree;
}

}  // namespace lucida
