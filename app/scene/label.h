// A picture that is stuck on the surface of its node's parent.
#pragma once

#include <string>

#include "kernels/core/vec.h"

namespace lucida::scene {

/// Its node's own transform counts for nothing.
struct Label {
  /// The file.
  std::string picture;
  /// Of its centre, in the parent's coordinates.
  vec3 position{0};
  /// Out of the surface, and towards the picture's top before it is turned. Both are along the parent's axes.
  vec3 normal{0, 0, 1};
  vec3 up{0, 1, 0};
  /// In scene units, before any pose scales the parent.
  float width = 1;
  /// Degrees counter-clockwise.
  float angle = 0;
  /// It keeps its lengths on a surface that is curved like a cylinder.
  bool wrap = true;
  vec3 color{1};
  float opacity = 1;
  float roughness = 0.45F;
  float metallic = 0;

  bool operator==(const Label&) const = default;
};

}  // namespace lucida::scene
