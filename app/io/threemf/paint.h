// What the brush of PrusaSlicer and Bambu Studio leaves on a triangle: a tree of halvings, whose leaves name
// extruders.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "kernels/core/vec.h"

namespace lucida::io::threemf {

struct PaintedPiece {
  /// In the triangle's barycentric coordinates, and wound as it is.
  std::array<vec3, 3> corners;
  /// From 1; 0 is unpainted.
  u32 extruder = 0;
};

/// The pieces tile the triangle. There are none if the code is broken.
std::vector<PaintedPiece> decode_paint(std::string_view code);

}  // namespace lucida::io::threemf
