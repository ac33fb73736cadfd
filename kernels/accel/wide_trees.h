// All the wide trees of a scene, kept in step with its edits.
#pragma once

#include <future>
#include <optional>

#include "kernels/accel/forest.h"
#include "kernels/core/progress.h"

namespace lucida {

/// The faces whose trees are built at the start: the world's, then those of each shape that is not among
/// them.
std::vector<FaceRange> initial_trees(const Geometry& geometry);

class WideTrees {
 public:
  /// Builds quickly. `mesh` is the device's view of `geometry`; both must outlive this.
  WideTrees(const Device& device, const Geometry& geometry, MeshView mesh);
  WideTrees(const WideTrees&) = delete;
  WideTrees& operator=(const WideTrees&) = delete;
  ~WideTrees();

  /// Call once the geometry's tags have changed.
  void read_tags();
  /// Call once its instances or spheres have changed.
  void place_objects();

  /// Starts to build the initial trees again, carefully and in the background.
  void start_better_trees();
  /// Puts them to use if they are ready, or with `wait` once they are. Returns whether it did.
  bool adopt_better_trees(bool wait);
  bool expects_better_trees() const { return better_.valid(); }

  /// Lacks the instances and the spheres.
  BvhView view() const { return {initial_.tree(0), objects_.tree(0), shapes_view_.data}; }
  std::size_t bytes() const;

 private:
  void list_initial_shapes();
  void prepare_placed_shapes();

  Device device_;
  const Geometry& geometry_;
  MeshView mesh_;
  WideBvhSet initial_;
  /// Of shapes that edits have moved out of the world.
  std::vector<WideBvhSet> lifted_;
  WideBvhSet objects_;
  std::vector<TreeView> shapes_;
  Buffer<TreeView> shapes_copy_;
  View<const TreeView> shapes_view_;
  /// Known for the shapes that have been placed.
  std::vector<std::optional<Bounds>> shape_bounds_;
  Progress progress_;
  std::future<WideBvhSet> better_;
};

}  // namespace lucida
