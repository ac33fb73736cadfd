// Which triangles of a mesh a label covers, and where on them its picture falls.
#pragma once

#include <glm/mat3x3.hpp>

#include "app/scene/scene.h"

namespace lucida::scene {

/// The label's right, top and normal, at right angles and of unit length.
glm::mat3 label_axes(const Label& label);

class LabelProjection {
 public:
  /// `scale` is the rest_scale() of the mesh's node, and `aspect` the picture's width over its height.
  LabelProjection(const kernels::Mesh& mesh, vec3 scale, const Label& label, float aspect);

  /// Those under the label that face it and are not behind others. Each is wound to face it.
  const std::vector<uvec3>& triangles() const { return triangles_; }
  /// Theirs, by their areas under the label; zero if there are none.
  vec3 mean_normal() const;
  /// The picture runs from 0 to 1.
  vec2 uv(vec3 position) const;

 private:
  /// The part of a triangle that is under the label, in the label's axes.
  struct Patch {
    vec3 centre;
    /// Its normal times its area.
    vec3 area;
  };

  /// Right, up and height above the label, along the cylinder if it is bent.
  vec3 unrolled(vec3 position) const;
  void cover(const kernels::Mesh& mesh);
  bool fit_cylinder();

  vec3 scale_;
  vec3 centre_;
  glm::mat3 axes_;
  /// Half its width and height, and how far above and below it reaches.
  vec3 reach_;
  /// The direction in which it is bent, and 1 over the radius.
  vec2 bend_{1, 0};
  float curvature_ = 0;
  std::vector<uvec3> triangles_;
  std::vector<Patch> patches_;
};

}  // namespace lucida::scene
