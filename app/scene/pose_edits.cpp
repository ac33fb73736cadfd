#include "app/scene/pose_edits.h"

#include <algorithm>
#include <optional>
#include <set>

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/matrix.hpp>

#include "app/scene/fields.h"
#include "app/scene/origin.h"

namespace lucida::scene {
namespace {

/// From the coordinates that the node's pivot is in, to the world's.
glm::dmat4 pivot_frame(const PosedScene& posed, Id<Node> id) {
  const Node& node = posed.scene().nodes[id];
  return node.pose.world_axes && posed.skinned().contains(id) ? scene::posed(posed.world({}), node.pose)
                                                              : posed.world(id);
}

/// Of what there is to see of the node: its meshes, or else its lights, or else its origin.
Bounds extent_of(const PosedScene& posed, Id<Node> node) {
  Bounds box = posed.bounds(node);
  if (!box.empty()) return box;
  for (const Id<Node> id : posed.subtree(node)) {
    if (posed.lights().contains(id)) box.grow(world_light(posed, id).position);
  }
  if (box.empty()) box.grow(vec3(posed.world(node)[3]));
  return box;
}

/// The point in the node's coordinates; the origin if the node is scaled flat.
glm::dvec3 pivot_at(const PosedScene& posed, Id<Node> node, const glm::dvec3& point) {
  const glm::dvec3 pivot = inverse(pivot_frame(posed, node)) * glm::dvec4(point, 1);
  return is_finite(vec3(pivot)) ? tidied(pivot) + 0.0 : glm::dvec3(0);
}

void store_pose(Scene& scene, Id<Node> node, Pose pose) {
  pose = clamped(pose, pose_fields());
  if (!needs_pivot(pose)) pose.pivot = vec3(0);
  if (pose.is_identity()) pose = {};
  if (scene.nodes[node].pose != pose) scene.nodes.edit(node).pose = pose;
}

/// The turn in a matrix that scales evenly; none in any other.
std::optional<glm::dquat> turn_in(const glm::dmat3& linear) {
  const glm::dmat3 unit = linear / std::cbrt(std::abs(determinant(linear)));
  const glm::dmat3 square = transpose(unit) * unit;
  double error = 0;
  for (int axis = 0; axis < 3; ++axis) error += distance(square[axis], glm::dmat3(1)[axis]);
  if (!(error < 1e-5) || determinant(unit) < 0) return std::nullopt;
  const glm::dquat turn = normalize(quat_cast(unit));
  return length(glm::dvec3(turn.x, turn.y, turn.z)) > 1e-9 ? std::optional(turn) : std::nullopt;
}

}  // namespace

glm::dvec3 centre_pivot(const PosedScene& posed, Id<Node> node) {
  return pivot_at(posed, node, extent_of(posed, node).centre());
}

glm::dvec3 pivot_point(const PosedScene& posed, Id<Node> node) {
  const Pose& pose = posed.scene().nodes[node].pose;
  if (!needs_pivot(pose)) return extent_of(posed, node).centre();
  return pivot_frame(posed, node) * glm::dvec4(pose.pivot, 1);
}

glm::dvec3 common_pivot(const PosedScene& posed, NodeSpan nodes) {
  const NodeList tops = topmost(posed.scene(), nodes);
  if (tops.size() == 1) return pivot_point(posed, tops.front());
  Bounds box;
  for (const Id<Node> id : tops) box.grow(extent_of(posed, id));
  return box.empty() ? vec3(0) : box.centre();
}

void set_pose(Scene& scene, const PosedScene& posed, Id<Node> node, const Pose& pose) {
  const Pose was = scene.nodes[node].pose;
  Pose now{pose.move, pose.rotate, pose.scale, was.pivot, was.world_axes};
  if (needs_pivot(now) && !needs_pivot(was)) now.pivot = centre_pivot(posed, node);
  store_pose(scene, node, now);
}

Gesture::Gesture(const PosedScene& posed, NodeSpan nodes) {
  for (const Id<Node> id : topmost(posed.scene(), nodes)) {
    const glm::dmat3 frame(posed.pose_frame(id));
    if (!std::isnormal(determinant(frame))) continue;
    const Pose& pose = posed.scene().nodes[id].pose;
    const glm::dvec3 pivot = needs_pivot(pose) ? pose.pivot : centre_pivot(posed, id);
    const glm::dmat4 own = pivot_frame(posed, id);
    starts_.push_back({id, pose, pivot, own * glm::dvec4(pivot, 1), glm::dmat3(own), inverse(frame)});
  }
}

void Gesture::apply(Scene& scene, const glm::dmat4& change) const {
  const glm::dmat3 linear(change);
  const std::optional<glm::dquat> turn = turn_in(linear);
  for (const Start& start : starts_) {
    if (scene.nodes.find(start.node) == nullptr) continue;
    Pose pose = start.pose;
    pose.pivot = start.pivot;
    glm::dvec3 step = glm::dvec3(change * glm::dvec4(start.point, 1)) - start.point;
    // Turning about the pivot is no move, though the pivot was rounded.
    if (linear != glm::dmat3(1) && length(step) < 1e-6 * length(start.point)) step = glm::dvec3(0);
    if (step != glm::dvec3(0)) pose.move = tidied(pose.move + start.to_frame * step);
    if (turn) {
      // A mirror reverses the sense of a turn.
      const glm::dvec3 axis = normalize(start.to_frame * glm::dvec3(turn->x, turn->y, turn->z)) *
                              (determinant(start.to_frame) < 0 ? -1.0 : 1.0);
      const glm::dquat in_frame(turn->w, axis * length(glm::dvec3(turn->x, turn->y, turn->z)));
      pose.rotate = rotation_angles(mat3_cast(in_frame) * rotation_matrix(pose.rotate));
    }
    for (int axis = 0; axis < 3; ++axis) {
      const double factor = length(linear * start.axes[axis]) / length(start.axes[axis]);
      if (std::abs(factor - 1) > 1e-6) pose.scale[axis] = static_cast<float>(pose.scale[axis] * factor);
    }
    store_pose(scene, start.node, pose);
  }
}

double floor_height(const PosedScene& posed, NodeSpan nodes) {
  const Scene& scene = posed.scene();
  const NodeList tops = topmost(scene, nodes);
  std::set<Id<Node>> ancestors{Id<Node>()};
  for (const Id<Node> top : tops) {
    Id<Node> id = scene.nodes[top].parent;
    while (ancestors.insert(id).second) id = scene.nodes[id].parent;
  }
  Bounds rest;
  for (const Id<Node> ancestor : ancestors) {
    for (const Id<Node> child : posed.children(ancestor)) {
      if (!ancestors.contains(child) && !std::ranges::binary_search(tops, child))
        rest.grow(posed.bounds(child));
    }
  }
  return rest.empty() ? -scene.origin.y : rest.lo.y;
}

void drop_to_floor(Scene& scene, const PosedScene& posed, NodeSpan nodes, double height) {
  for (const Id<Node> id : topmost(scene, nodes)) {
    const Bounds box = posed.bounds(id);
    if (box.empty()) continue;
    Gesture(posed, {&id, 1}).apply(scene, translate(glm::dmat4(1), {0, height - box.lo.y, 0}));
  }
}

}  // namespace lucida::scene
