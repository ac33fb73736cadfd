// What to describe of a picture's surfaces, and the ids that nodes and materials have there.
#pragma once

#include "app/scene/posed_scene.h"
#include "kernels/layers/layer_views.h"

namespace lucida::render {

struct LayerRequest {
  kernels::LayerViews layers;
  /// For the flow: the same scene at another moment, and its camera. What it lacks has stood still.
  const scene::PosedScene* other = nullptr;
  kernels::Camera other_camera;
};

inline int layer_id(u32 index) { return static_cast<int>(index + 1); }
/// The only mesh or sphere in the node's subtree, hidden or not; none if there are more or fewer.
Id<scene::Node> sole_surface(const scene::PosedScene& posed, Id<scene::Node> node);
/// A group with a sole surface has that one's, so a model of one mesh needs no search for it.
int node_id(const scene::PosedScene& posed, Id<scene::Node> node);

}  // namespace lucida::render
