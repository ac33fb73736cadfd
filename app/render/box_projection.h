// UVs for any mesh: each part of it takes the picture from the side of a box that it faces most.
#pragma once

#include <glm/mat3x3.hpp>

#include "kernels/mesh/mesh.h"

namespace lucida::render {

struct BoxProjection {
  /// From the mesh's coordinates to the box's, in which Y is up. It scales and swaps axes.
  glm::mat3 axes{1};
  /// What UVs from 0 to 1 span. Their middle is that of the mesh's bounds.
  vec2 span{1};
  u32 uv_set = 0;
  /// The mesh's tangents are to follow them.
  bool tangents = false;
  /// U runs along the longest side of each connected piece, as the grain does in each leg of a chair.
  bool grained = false;

  bool operator==(const BoxProjection&) const = default;
};

/// The nearest to `linear` that keeps to the mesh's own axes. Its lengths are rounded by up to 1%, so that
/// instances mostly get the same.
glm::mat3 box_axes(const glm::dmat3& linear);

kernels::Mesh box_projected(const kernels::Mesh& mesh, const BoxProjection& box);

}  // namespace lucida::render
