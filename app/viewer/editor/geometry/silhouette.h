// The pixels that an object covers, whatever is in front of it, and the border round them.
#pragma once

#include <span>
#include <vector>

#include "app/viewer/editor/geometry/projection.h"
#include "kernels/geometry/scene_data.h"

namespace lucida::edit {

/// The pixels of a row from `begin` up to `end`.
struct Run {
  int row = 0;
  int begin = 0;
  int end = 0;

  bool operator==(const Run&) const = default;
};

class Silhouette {
 public:
  explicit Silhouette(const Projection& view);

  void add(const Mesh& mesh, const glm::dmat4& transform);
  void add_sphere(dvec3 centre, double radius);

  /// The pixels whose centres are covered, or that hold a vertex, by rows. The picture's outer `margin` is
  /// left out, so that what fills the picture still has a border.
  std::vector<Run> runs(int margin = 0) const;

 private:
  /// In view coordinates.
  void add_clipped(std::array<dvec3, 3> corners);
  void fill(dvec2 a, dvec2 b, dvec2 c);

  Projection view_;
  ivec2 size_;
  std::vector<u8> covered_;
};

/// The pixels that are not in `runs` but at most about `width` from one. Both go by rows, from left to right.
std::vector<Run> border(std::span<const Run> runs, int width);

}  // namespace lucida::edit
