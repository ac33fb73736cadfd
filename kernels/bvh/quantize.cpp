#include "kernels/bvh/quantize.h"

#include <algorithm>

namespace lucida {
namespace {

/// In cells. Traversal adds 2^15 to each grid coordinate, which costs it up to 2^-8 of a cell.
constexpr double kMargin = 1.0 / 64;
/// A flat node's thickness as a share of its width: more than the triangle test's rounding.
constexpr float kMinAspect = 1e-4F;
constexpr float kMinCell = 1e-20F;

}  // namespace

void quantize_children(const std::array<Bounds, 8>& children, WideNode& node) {
  Bounds box;
  for (const Bounds& child : children) box.grow(child);
  const float least = std::max(kMinAspect * max_component(box.extent()), kMinCell);
  const vec3 margin = glm::max(box.extent(), least) * static_cast<float>(2 * kMargin / 255);
  vec3 cell;
  for (int axis = 0; axis < 3; ++axis) {
    node.origin[axis] = std::nextafter(box.lo[axis] - margin[axis], -kInfinity);
    cell[axis] = std::max(box.hi[axis] - node.origin[axis], least) / static_cast<float>(255 - 2 * kMargin);
  }
  const auto top_half_rounded_up = [](float x) { return (float_bits(x) >> 16) + 1; };
  node.cell_xy = top_half_rounded_up(cell.x) << 16 | top_half_rounded_up(cell.y);
  node.cell_z = cell.z;

  cell = node.cell();
  for (int axis = 0; axis < 3; ++axis) {
    const auto grid = [&](float x) { return (static_cast<double>(x) - node.origin[axis]) / cell[axis]; };
    std::ranges::fill(node.planes[axis], 0);
    for (int slot = 0; slot < 8; ++slot) {
      if (children[slot].empty()) continue;
      const auto low = static_cast<u32>(std::max(std::floor(grid(children[slot].lo[axis]) - kMargin), 0.0));
      const auto high = static_cast<u32>(std::min(std::ceil(grid(children[slot].hi[axis]) + kMargin), 255.0));
      node.planes[axis][slot / 2] |= (low | high << 8) << (slot % 2 * 16);
    }
  }
}

}  // namespace lucida
