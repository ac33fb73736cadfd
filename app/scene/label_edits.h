// Adds labels, and places them by points of the world.
#pragma once

#include "app/scene/node_edits.h"

namespace lucida::scene {

inline bool is_label(const Node& node) { return std::holds_alternative<Label>(node.content); }

/// A place on a mesh or a sphere, in the world.
struct SurfacePoint {
  Id<Node> node;
  vec3 position{0};
  /// On the side that the label goes on.
  vec3 normal{0, 0, 1};
};

/// A child of the point's node, named after the picture. It stands upright, or where the surface is level,
/// has its top towards `ahead`. `width` is in the world.
Id<Node> add_label(Scene& scene, const PosedScene& posed, const SurfacePoint& point,
                   const std::string& picture, float width, vec3 ahead);
/// Onto any mesh or sphere, which becomes its parent. It keeps its size in the world.
void move_label(Scene& scene, const PosedScene& posed, Id<Node> node, const SurfacePoint& point, vec3 ahead);
/// The fields are kept in range.
void set_label(Scene& scene, Id<Node> node, const Label& label);

/// Takes the label's own axes, in which it is 2 wide, to the world.
glm::dmat4 label_to_world(const PosedScene& posed, Id<Node> node);

}  // namespace lucida::scene
