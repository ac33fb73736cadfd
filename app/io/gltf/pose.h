// Where every node is at one moment: at rest, or at a time of an animation.
#pragma once

#include <glm/mat4x4.hpp>

#include "app/io/gltf/document.h"

namespace lucida::gltf {

struct NodePose {
  glm::dvec3 translation{0};
  /// A quaternion: x, y, z, w.
  glm::dvec4 rotation{0, 0, 0, 1};
  glm::dvec3 scale{1};
  std::vector<float> morph_weights;
  glm::dmat4 world{1};

  glm::dmat4 local() const;
};

/// One pose a node. `animation` may be absent. Throws unless the nodes form trees.
std::vector<NodePose> pose_nodes(const Document& document, const Json& animation, double seconds);

/// The time of its last key.
double duration_seconds(const Document& document, const Json& animation);

}  // namespace lucida::gltf
