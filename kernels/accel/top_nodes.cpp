#include "kernels/accel/top_nodes.h"

#include <algorithm>
#include <span>

#include "kernels/accel/binary_bvh_set.h"

namespace lucida::kernels {
namespace {

using Roots = std::span<BoundedRoot>;

/// What the roots cost a ray that has to test them all, but for a factor. Nothing for a single one.
float cost_together(Roots roots) {
  Bounds box;
  for (const BoundedRoot& root : roots) box.grow(root.box);
  return roots.size() < 2 ? -1 : half_area(box) * static_cast<float>(roots.size());
}

/// Orders two or more roots along the best axis, and returns how many belong to the first side.
std::size_t split_roots(Roots roots) {
  const auto sort_along = [roots](int axis) {
    std::ranges::stable_sort(roots, {}, [axis](const BoundedRoot& root) { return root.box.centre()[axis]; });
  };
  struct {
    float cost = kInfinity;
    int axis = 0;
    std::size_t count = 1;
  } best;
  std::vector<float> rest_costs(roots.size());
  for (int axis = 0; axis < 3; ++axis) {
    sort_along(axis);
    Bounds box;
    for (std::size_t i = roots.size() - 1; i > 0; --i) {
      box.grow(roots[i].box);
      rest_costs[i] = half_area(box) * static_cast<float>(roots.size() - i);
    }
    box = {};
    for (std::size_t i = 1; i < roots.size(); ++i) {
      box.grow(roots[i - 1].box);
      const float cost = half_area(box) * static_cast<float>(i) + rest_costs[i];
      if (cost < best.cost) best = {cost, axis, i};
    }
  }
  sort_along(best.axis);
  return best.count;
}

/// The children of the node over these roots.
std::vector<Roots> group_roots(Roots roots) {
  std::vector<Roots> groups{roots};
  while (groups.size() < std::min<std::size_t>(8, roots.size())) {
    const auto costliest = std::ranges::max_element(groups, {}, cost_together);
    const Roots whole = *costliest;
    *costliest = whole.first(split_roots(whole));
    groups.push_back(whole.subspan(costliest->size()));
  }
  return groups;
}

}  // namespace

TopNodes top_nodes(std::vector<BoundedRoot> roots) {
  TopNodes top;
  std::vector<Roots> below{roots};
  for (std::size_t index = 0, level_end = 0; index < below.size(); ++index) {
    if (index == level_end) {
      top.levels.push_back(index);
      level_end = below.size();
    }
    if (below[index].size() < 2) {
      top.nodes.push_back(below[index].empty() ? WideNode{} : below[index].front().node);
      continue;
    }
    const std::vector<Roots> children = group_roots(below[index]);
    top.nodes.push_back(
        {.first_child = static_cast<u32>(below.size()), .slots = ((1U << children.size()) - 1) << 8});
    below.insert(below.end(), children.begin(), children.end());
  }
  return top;
}

}  // namespace lucida::kernels
