// Fits a wide node's grid to its children and rounds their boxes outwards onto it.
#pragma once

#include "kernels/accel/layout.h"

namespace lucida::kernels {

class NodeGrid {
 public:
  /// Sets the origin and cell of a node whose children fill `box`.
  LUCIDA_HD NodeGrid(const Bounds& box, WideNode& node) : node_(node) {
    const float least = fmaxf(kMinAspect * max_component(box.extent()), kMinCell);
    const vec3 margin = glm::max(box.extent(), least) * static_cast<float>(2 * kMargin / 255);
    vec3 cell;
    for (int axis = 0; axis < 3; ++axis) {
      node.origin[axis] = nextafterf(box.lo[axis] - margin[axis], -kInfinity);
      cell[axis] = fmaxf(box.hi[axis] - node.origin[axis], least) / static_cast<float>(255 - 2 * kMargin);
    }
    node.cell_xy = top_half_rounded_up(cell.x) << 16 | top_half_rounded_up(cell.y);
    node.cell_z = cell.z;
    cells_a_unit_ = 1.0 / glm::dvec3(node.cell());
  }

  /// The slot's planes start at zero.
  LUCIDA_HD void set(int slot, const Bounds& child) const {
    for (int axis = 0; axis < 3; ++axis) {
      const auto low = static_cast<u32>(fmax(floor(coordinate(child.lo, axis) - kMargin), 0.0));
      const auto high = static_cast<u32>(fmin(ceil(coordinate(child.hi, axis) + kMargin), 255.0));
      node_.planes[axis][slot / 2] |= (low | high << 8) << (slot % 2 * 16);
    }
  }

  /// Its low planes lie beyond its high ones, so no ray meets it.
  LUCIDA_HD void set_empty(int slot) const {
    for (auto& words : node_.planes) words[slot / 2] |= 255U << (slot % 2 * 16);
  }

 private:
  /// In cells. Traversal adds 2^15 to each grid coordinate, which costs it up to 2^-8 of a cell.
  static constexpr double kMargin = 1.0 / 64;
  /// A flat node's thickness as a share of its width: more than the triangle test's rounding.
  static constexpr float kMinAspect = 1e-4F;
  static constexpr float kMinCell = 1e-20F;

  static LUCIDA_HD u32 top_half_rounded_up(float x) { return (float_bits(x) >> 16) + 1; }

  LUCIDA_HD double coordinate(vec3 p, int axis) const {
    return (static_cast<double>(p[axis]) - node_.origin[axis]) * cells_a_unit_[axis];
  }

  WideNode& node_;
  glm::dvec3 cells_a_unit_;
};

}  // namespace lucida::kernels
