// A balanced k-d tree that finds each point's nearest neighbours.
#pragma once

#include <span>
#include <vector>

#include "kernels/core/bounds.h"

namespace lucida::io::points {

class KdTree {
 public:
  static constexpr u32 kNeighbours = 12;
  /// The most points in a leaf. It has half as many or more, unless it is the only one.
  static constexpr u32 kLeafSize = 32;

  struct Point {
    vec3 position;
    /// The caller's.
    u32 index = 0;
  };

  /// Nearest first.
  struct Neighbours {
    u32 count = 0;
    const Point* points[kNeighbours] = {};
    float squared_distances[kNeighbours] = {};
  };

  /// The positions must be finite.
  explicit KdTree(std::vector<Point> points);

  std::size_t leaf_count() const { return std::size_t{1} << depth_; }
  std::span<const Point> leaf(std::size_t number) const;
  /// Of a point of that leaf, which is not its own neighbour.
  Neighbours neighbours(std::size_t leaf, const Point& point) const;

 private:
  /// Where the points of a level's nth node start.
  std::size_t start(u32 level, std::size_t n) const { return (points_.size() * n) >> level; }
  void search(std::size_t node, const Point& point, Neighbours& found) const;

  std::vector<Point> points_;
  u32 depth_ = 0;
  /// By node. The root is 1, and the children of n are 2n and 2n + 1.
  std::vector<Bounds> boxes_;
};

}  // namespace lucida::io::points
