// A scene's instances flattened into one tree in world space. Entering and leaving instances costs a ray more
// than the rest of its search, so where they are few and small enough, each has a copy of its own.
#pragma once

#include "kernels/accel/mirrored_geometry.h"
#include "kernels/accel/wide_bvh_set.h"

namespace lucida::kernels {

/// The world's faces and each instance are a part, with a subtree that is built once. After a move the
/// subtrees are refitted, and the few nodes above them are made again.
class FlatBvh {
 public:
  /// Whether a scene traces faster this way, and the copies are affordable.
  static bool suits(const MirroredGeometry& geometry);

  /// `geometry` has been uploaded, and outlives this. Call fit() before view().
  explicit FlatBvh(const MirroredGeometry& geometry);

  /// False if an instance that is switched on has no part.
  bool covers(std::span<const u32> instances) const;
  /// Queues the work of following the geometry. Returns false if the tree would be too deep to search.
  bool fit();

  TreeView view() const { return tree_.tree(0); }
  const FlatRun* runs() const { return runs_.data(); }
  std::size_t bytes() const { return tree_.bytes() + runs_.bytes() + boxes_.bytes(); }

 private:
  struct Part {
    /// kNone for the world's faces.
    u32 instance;
    FaceRange faces;
    /// Of its subtree, as it was built.
    WideNode root;
  };

  const MirroredGeometry& geometry_;
  std::vector<Part> parts_;
  /// By instance: the BLAS that its part copies, or kNone.
  std::vector<u32> copied_blases_;
  Buffer<FlatRun> runs_;
  /// It starts with room for two nodes a part, which are the top of the tree.
  WideBvhSet tree_;
  /// Those of `tree_` below its top.
  std::vector<u32> lower_levels_;
  Buffer<Bounds> boxes_;
};

}  // namespace lucida::kernels
