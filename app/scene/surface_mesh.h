// A node's surface as triangles, which labels and projected textures need.
#pragma once

#include "app/scene/posed_scene.h"

namespace lucida::scene {

/// Its own mesh, or a new one just around its sphere. Null if it has neither.
std::shared_ptr<const kernels::Mesh> surface_mesh(const Scene& scene, Id<Node> node);
/// Takes that to the world. A sphere stays round.
glm::dmat4 surface_transform(const PosedScene& posed, Id<Node> node);

}  // namespace lucida::scene
