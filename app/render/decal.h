// A label as geometry: copies of the triangles that it covers, a little above them.
#pragma once

#include <memory>

#include "app/scene/label.h"
#include "kernels/mesh/mesh.h"

namespace lucida::render {

/// All that a decal's mesh depends on.
struct Decal {
  std::shared_ptr<const kernels::Mesh> surface;
  /// See LabelProjection. Of the label, only the fields that place it are set.
  vec3 scale{1};
  scene::Label label;
  float aspect = 1;
  /// In the units of the label's width.
  float lift = 0;

  bool operator==(const Decal&) const = default;
  /// It keeps the surface's normals, joints and morph targets, and so shades and moves as that does.
  kernels::Mesh mesh() const;
};

}  // namespace lucida::render
