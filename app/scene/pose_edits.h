// Moves, turns and scales nodes, by changing their poses. Children follow.
#pragma once

#include "app/scene/node_edits.h"

namespace lucida::scene {

inline bool needs_pivot(const Pose& pose) { return pose.rotate != vec3(0) || pose.scale != vec3(1); }
/// The centre of the subtree's bounds, as Pose::pivot takes it.
glm::dvec3 centre_pivot(const PosedScene& posed, Id<Node> node);
/// In the world: what the node turns and scales about. Until it is turned or scaled, that is the centre of
/// its subtree's bounds.
glm::dvec3 pivot_point(const PosedScene& posed, Id<Node> node);
/// The pivot of one node, or the centre of several.
glm::dvec3 common_pivot(const PosedScene& posed, NodeSpan nodes);

/// Takes the move, rotation and scale, kept in range. The pivot is fixed when the node is first turned or
/// scaled, so that no animation or later edit makes it slide.
void set_pose(Scene& scene, const PosedScene& posed, Id<Node> node, const Pose& pose);

/// One drag of a handle. It remembers where the nodes were at its start, and ignores those that are under
/// others of them.
class Gesture {
 public:
  Gesture(const PosedScene& posed, NodeSpan nodes);

  /// `change`, in the world, is all that has happened since the start: a move, or a turn or a scaling about
  /// any point. The identity takes the gesture back. A pose cannot shear, so a node whose axes lie askew to
  /// a scaling is stretched along its own.
  void apply(Scene& scene, const glm::dmat4& change) const;

 private:
  struct Start {
    Id<Node> node;
    Pose pose;
    /// In the node's coordinates, and in the world's.
    glm::dvec3 pivot;
    glm::dvec3 point;
    glm::dmat3 axes;
    glm::dmat3 to_frame;
  };

  std::vector<Start> starts_;
};

/// What to drop these nodes onto: the lowest point of all else that is visible, or 0 if there is nothing.
double floor_height(const PosedScene& posed, NodeSpan nodes);
/// Moves each up or down, so that its lowest point is at that height.
void drop_to_floor(Scene& scene, const PosedScene& posed, NodeSpan nodes, double height);

}  // namespace lucida::scene
