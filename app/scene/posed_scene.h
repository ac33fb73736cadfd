// A scene at one time: where each node is, whether it shows, and what its children are.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "app/scene/scene.h"
#include "kernels/core/bounds.h"

namespace lucida::scene {

/// Follows a scene from snapshot to snapshot, in time proportional to what has changed. For one thread.
class PosedScene {
 public:
  PosedScene() = default;
  explicit PosedScene(const Scene& scene, const Time& time = {}) { update(scene, time); }

  /// Takes any scene, related to the last one or not. Returns, in the order of their ids, the nodes that were
  /// added, erased or edited, and those that have moved, deformed, appeared or disappeared.
  std::vector<Id<Node>> update(const Scene& scene, const Time& time);

  const Scene& scene() const { return scene_; }
  const Time& time() const { return time_; }

  /// In the order of their ids. No node stands for the top of the scene.
  std::span<const Id<Node>> children(Id<Node> node) const;
  /// The first call indexes every node's name. It goes by a hash of 64 bits.
  bool has_child(Id<Node> node, std::string_view name) const;
  /// The node and all that is under it, parents first. No node gives every node.
  std::vector<Id<Node>> subtree(Id<Node> node) const;

  /// From the node's coordinates to the scene's. No node gives the identity.
  glm::dmat4 absolute(Id<Node> node) const { return state(node).absolute; }
  /// The same to the world's, whose zero is at Scene::origin. Bounds, cameras and lights are in the world.
  glm::dmat4 world(Id<Node> node) const {
    glm::dmat4 transform = absolute(node);
    transform[3] -= glm::dvec4(scene_.origin, 0);
    return transform;
  }
  /// From the axes that the node's pose moves along and turns about, to the world's.
  glm::dmat4 pose_frame(Id<Node> node) const;
  /// Neither it nor an ancestor is hidden, by the user or by an animation.
  bool visible(Id<Node> node) const { return states_[node.index].visible; }
  /// Its transform depends on the time, now that clips play.
  bool moving(Id<Node> node) const { return states_[node.index].moving; }
  /// Some node has a channel in a clip that plays.
  bool playing() const { return time_.seconds >= 0 && !animated_.empty(); }

  /// True for a mesh that has a skin, or morph targets with weights or an animation.
  bool deforms(Id<Node> node) const;
  kernels::Deformation deformation(Id<Node> node) const;

  /// Of the visible meshes and spheres in the node's subtree, in the world. No node gives the whole scene's.
  /// It visits the vertices of the meshes that have changed since it was last asked.
  Bounds bounds(Id<Node> node = {}) const;
  /// Of the visible meshes in the node's subtree. Every instance counts.
  u64 triangles(Id<Node> node = {}) const;
  /// How many meshes and spheres have this material, visible or not.
  u32 users(Id<NamedMaterial> material) const;
  /// How many nodes belong to the model, copies included.
  u32 node_count(Id<Model> model) const;
  /// In the order of their ids, visible or not.
  const std::set<Id<Node>>& skinned() const { return skinned_; }
  const std::set<Id<Node>>& lights() const { return lights_; }
  const std::set<Id<Node>>& cameras() const { return cameras_; }

 private:
  struct State {
    glm::dmat4x3 absolute{1};
    /// The updates that last evaluated it, and that last measured its depth.
    u32 evaluated = 0;
    u32 measured = 0;
    u32 depth = 0;
    u32 own_triangles = 0;
    bool visible = false;
    bool moving = false;
    /// The two below hold for its subtree. Then they do for each of its descendants too.
    mutable bool counted = false;
    mutable bool bounded = false;
    mutable u64 triangles = 0;
    mutable Bounds bounds;
  };

  /// By mesh: the corners of its box.
  using Corners = std::unordered_map<u32, std::vector<vec3>>;

  void measure_depth(Id<Node> id);
  void relink(const Table<Node>& earlier, std::vector<Id<Node>>& changed);
  void index(Id<Node> id, const Node& node, bool present);
  void evaluate_from(Id<Node> top, std::vector<Id<Node>>& changed);
  bool evaluate(Id<Node> id);
  bool descend(const Node& node, glm::dmat4& transform) const;
  glm::dmat4 relative(Id<Node> id, Id<Node> ancestor) const;
  void invalidate(Id<Node> id);
  u32 playing_clip(const Node& node) const;
  Bounds own_bounds(Id<Node> id, const Corners& corners) const;
  std::vector<Id<Node>> stale_nodes(Id<Node> top, bool State::* known) const;
  const State& state(Id<Node> id) const { return id ? states_[id.index] : top_; }

  Scene scene_;
  Time time_;
  u32 updates_ = 0;
  u64 triangles_ = 0;
  /// By model.
  std::vector<u32> clips_;
  /// By node.
  std::vector<State> states_;
  State top_;
  /// Of the nodes that have any.
  std::unordered_map<u32, std::vector<Id<Node>>> children_;
  /// How many nodes have a parent and a name, by the hash of both.
  mutable std::optional<std::unordered_map<u64, u32>> names_;
  std::vector<u32> users_;
  std::vector<u32> node_counts_;
  std::set<Id<Node>> animated_;
  std::set<Id<Node>> skinned_;
  std::set<Id<Node>> lights_;
  std::set<Id<Node>> cameras_;
};

/// The scene's cameras, each aimed at a point in the scene that it can orbit. First come the views of a
/// built-in scene, then the camera nodes that the user has not hidden, by id but for `listed_last`. One that
/// has no direction at this time is left out.
std::vector<NamedCamera> scene_cameras(const PosedScene& posed);
/// The same views, with each target anywhere ahead. That needs no bounds, and so visits no vertex.
std::vector<NamedCamera> unaimed_cameras(const PosedScene& posed);

/// A light node's light, in the world's coordinates. Its direction is of unit length.
Light world_light(const PosedScene& posed, Id<Node> node);

}  // namespace lucida::scene
