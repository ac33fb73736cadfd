// Nodes as their files place them, with no pose and no animation. What is laid on a surface in these terms
// stays on it.
#pragma once

#include "app/scene/node_edits.h"

namespace lucida::scene {

/// From the node's coordinates to the scene's.
glm::dmat4 rest_transform(const Scene& scene, Id<Node> node);
/// The lengths of its axes in scene units. That of X is negative if they mirror, and none is 0.
vec3 rest_scale(const Scene& scene, Id<Node> node);
/// The longest side of the box around these meshes and spheres; 1 if they have no extent.
float rest_size(const Scene& scene, NodeSpan nodes);

}  // namespace lucida::scene
