// The wide tree over a scene's instances and spheres, refitted as they move and rebuilt once many have.
#pragma once

#include "kernels/accel/mirrored_geometry.h"
#include "kernels/accel/wide_bvh_set.h"

namespace lucida::kernels {

class WideTlas {
 public:
  /// `geometry` outlives it. Without `has_instances` it holds only the spheres.
  WideTlas(const MirroredGeometry& geometry, bool has_instances);

  /// Queues the work.
  void update(const GeometryChanges& changes);

  /// Its nodes are null if there is nothing to hit.
  TreeView view() const;
  bool has_instances() const { return has_instances_; }
  std::size_t bytes() const { return tree_.bytes(); }

 private:
  enum class Leaf : u8 { kAbsent, kAsBuilt, kMoved };

  /// Instances or spheres.
  struct Objects {
    Mirrored<Bounds> boxes;
    std::vector<Leaf> leaves;
  };

  void build();
  /// Returns false if the tree has no leaf for it, and it needs one.
  bool move(Objects& objects, u32 index, const Bounds& box);

  const MirroredGeometry& geometry_;
  bool has_instances_;
  WideBvhSet tree_;
  Objects instances_;
  Objects spheres_;
  std::size_t moved_ = 0;
  Buffer<Bounds> node_boxes_;
};

}  // namespace lucida::kernels
