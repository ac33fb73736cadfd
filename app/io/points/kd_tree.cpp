#include "app/io/points/kd_tree.h"

#include <algorithm>

#include "kernels/exec/parallel.h"

namespace lucida::io::points {
namespace {

float squared_gap(const Bounds& box, vec3 p) { return length_squared(clamp(p, box.lo, box.hi) - p); }

/// A point must be nearer than this, squared, to join them.
float reach(const KdTree::Neighbours& found) {
  return found.count < KdTree::kNeighbours ? kInfinity : found.squared_distances[found.count - 1];
}

void insert(const KdTree::Point& point, float squared_distance, KdTree::Neighbours& found) {
  found.count = std::min(found.count + 1, KdTree::kNeighbours);
  u32 at = found.count - 1;
  for (; at > 0 && found.squared_distances[at - 1] > squared_distance; --at) {
    found.points[at] = found.points[at - 1];
    found.squared_distances[at] = found.squared_distances[at - 1];
  }
  found.points[at] = &point;
  found.squared_distances[at] = squared_distance;
}

}  // namespace

KdTree::KdTree(std::vector<Point> points) : points_(std::move(points)) {
  while (points_.size() > kLeafSize * leaf_count()) ++depth_;
  boxes_.resize(2 * leaf_count());
  for (u32 level = 0; level <= depth_; ++level) {
    const std::size_t nodes = std::size_t{1} << level;
    parallel_for(nodes, [&](std::size_t n) {
      const std::span own(points_.data() + start(level, n), points_.data() + start(level, n + 1));
      Bounds box;
      for (const Point& point : own) box.grow(point.position);
      boxes_[nodes + n] = box;
      if (level == depth_) return;
      const vec3 extent = box.extent();
      const int axis = extent.x >= max_component(extent) ? 0 : extent.y >= extent.z ? 1 : 2;
      std::ranges::nth_element(own, own.begin() + (start(level + 1, 2 * n + 1) - start(level, n)), {},
                               [axis](const Point& point) { return point.position[axis]; });
    });
  }
}

std::span<const KdTree::Point> KdTree::leaf(std::size_t number) const {
  return {points_.data() + start(depth_, number), points_.data() + start(depth_, number + 1)};
}

KdTree::Neighbours KdTree::neighbours(std::size_t leaf, const Point& point) const {
  Neighbours found;
  std::size_t node = leaf_count() + leaf;
  search(node, point, found);
  for (; node > 1; node /= 2) {
    if (squared_gap(boxes_[node ^ 1U], point.position) < reach(found)) search(node ^ 1U, point, found);
  }
  return found;
}

void KdTree::search(std::size_t node, const Point& point, Neighbours& found) const {
  if (node >= leaf_count()) {
    for (const Point& other : leaf(node - leaf_count())) {
      const float squared = length_squared(other.position - point.position);
      if (squared < reach(found) && &other != &point) insert(other, squared, found);
    }
    return;
  }
  const float gaps[] = {squared_gap(boxes_[2 * node], point.position),
                        squared_gap(boxes_[2 * node + 1], point.position)};
  const u32 nearer = gaps[1] < gaps[0] ? 1 : 0;
  for (const u32 child : {nearer, 1 - nearer}) {
    if (gaps[child] < reach(found)) search(2 * node + child, point, found);
  }
}

}  // namespace lucida::io::points
