// All the wide trees of a scene, kept in step with its changes.
#pragma once

#include <future>
#include <optional>

#include "kernels/accel/flat_bvh.h"
#include "kernels/accel/wide_tlas.h"
#include "kernels/core/progress.h"

namespace lucida::kernels {

/// The faces whose trees are built at the start: the world's, then those of each rigid BLAS that is not among
/// them.
std::vector<FaceRange> initial_trees(const Geometry& geometry);

class WideBvh {
 public:
  /// Builds with H-PLOC. `geometry` has been uploaded, and outlives this.
  explicit WideBvh(const MirroredGeometry& geometry);
  WideBvh(const WideBvh&) = delete;
  WideBvh& operator=(const WideBvh&) = delete;
  ~WideBvh();

  void update(const GeometryChanges& changes);

  /// Starts to build the initial trees again as SBVHs, in the background.
  void start_better_trees();
  /// Puts them to use if they are ready, or with `wait` once they are. Returns whether it did.
  bool adopt_better_trees(bool wait);
  bool expects_better_trees() const { return better_.valid(); }

  BvhView view() const;
  std::size_t bytes() const;

 private:
  MeshView mesh() const { return {geometry_.vertices().data, geometry_.faces().data}; }
  /// Notes that these BLASes are the trees of `set`, from number `first_tree` on.
  void list(std::span<const u32> blases, const WideBvhSet& set, u32 first_tree);
  WideBvhSet build(std::span<const u32> blases);
  void build_missing(std::span<const u32> instances);
  /// Puts the instances in the flat tree or in the TLAS, whichever suits them now.
  void place_objects(const GeometryChanges& changes);
  bool flatten(const GeometryChanges& changes);

  const MirroredGeometry& geometry_;
  std::vector<u32> initial_blases_;
  WideBvhSet initial_;
  /// Of meshes that were added later, or moved out of the world.
  std::vector<WideBvhSet> later_;
  /// In one set, so that one run of kernels refits them all.
  std::vector<u32> deforming_blases_;
  WideBvhSet deforming_;
  Buffer<Bounds> deforming_boxes_;
  /// By BLAS. Its nodes are null until it is built.
  Mirrored<TreeView> trees_;
  /// Searched in place of the world's tree and the BLASes, which are kept for when it no longer suits.
  std::optional<FlatBvh> flat_;
  std::optional<WideTlas> tlas_;
  Progress progress_;
  std::future<WideBvhSet> better_;
};

}  // namespace lucida::kernels
