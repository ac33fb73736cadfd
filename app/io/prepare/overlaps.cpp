#include "app/io/prepare/overlaps.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "kernels/core/bounds.h"
#include "kernels/exec/parallel.h"

namespace lucida::io {
namespace {

/// A balanced BVH. The root is node 1, and the children of n are 2n and 2n + 1.
class BoxTree {
 public:
  struct Item {
    Bounds box;
    u32 face = 0;
  };

  explicit BoxTree(std::vector<Item> items)
      : items_(std::move(items)),
        depth_(std::bit_width(items_.size() / 8)),
        boxes_(std::size_t{2} << depth_) {
    for (u32 level = 0; level <= depth_; ++level) {
      parallel_for(std::size_t{1} << level, [this, level](std::size_t n) {
        Bounds& box = boxes_[(std::size_t{1} << level) + n];
        Bounds centres;
        for (std::size_t i = start(level, n); i < start(level, n + 1); ++i) {
          box.grow(items_[i].box);
          centres.grow(items_[i].box.centre());
        }
        if (level == depth_) return;
        const vec3 size = centres.extent();
        const int axis = size.x > std::max(size.y, size.z) ? 0 : size.y > size.z ? 1 : 2;
        Item* all = items_.data();
        std::ranges::nth_element(all + start(level, n), all + start(level + 1, 2 * n + 1),
                                 all + start(level, n + 1), {},
                                 [axis](const Item& item) { return item.box.lo[axis] + item.box.hi[axis]; });
      });
    }
  }

  const std::vector<Item>& items() const { return items_; }

  /// Calls visit(face) for the items that meet the box, until it returns false.
  template <class Visit>
  bool search(const Bounds& box, const Visit& visit, std::size_t node = 1) const {
    if (!meet(boxes_[node], box)) return true;
    if (node >> depth_ == 0) return search(box, visit, 2 * node) && search(box, visit, 2 * node + 1);
    const std::size_t leaf = node - (std::size_t{1} << depth_);
    for (std::size_t i = start(depth_, leaf); i < start(depth_, leaf + 1); ++i) {
      if (meet(items_[i].box, box) && !visit(items_[i].face)) return false;
    }
    return true;
  }

 private:
  static bool meet(const Bounds& a, const Bounds& b) {
    return max_component(max(a.lo - b.hi, b.lo - a.hi)) <= 0;
  }
  /// Where the items of a level's nth node start.
  std::size_t start(u32 level, std::size_t n) const { return (items_.size() * n) >> level; }

  std::vector<Item> items_;
  u32 depth_;
  std::vector<Bounds> boxes_;
};

/// Clips the smaller face to the larger (Sutherland and Hodgman 1974). It is 0 unless all that is left lies
/// within the tolerance of the larger's plane.
float shared_area(const PlacedFace& a, const PlacedFace& b, float tolerance) {
  const PlacedFace& large = a.area > b.area ? a : b;
  const PlacedFace& small = a.area > b.area ? b : a;
  const vec3 origin = large.corners[0];
  const vec3 up = cross(large.corners[1] - origin, large.corners[2] - origin) / (2 * large.area);
  // Each cut adds one corner, or with rounding at most doubles them.
  std::array<vec3, 24> polygon{small.corners[0] - origin, small.corners[1] - origin,
                               small.corners[2] - origin};
  int count = 3;
  for (int edge = 0; edge < 3 && count >= 3; ++edge) {
    const vec3 from = large.corners[edge] - origin;
    const vec3 inwards = cross(up, large.corners[(edge + 1) % 3] - large.corners[edge]);
    const auto whole = polygon;
    const int corners = std::exchange(count, 0);
    for (int i = 0; i < corners; ++i) {
      const vec3 p = whole[i];
      const vec3 q = whole[(i + 1) % corners];
      const float here = dot(p - from, inwards);
      const float next = dot(q - from, inwards);
      if (here > 0) polygon[count++] = p;
      if ((here > 0) != (next > 0)) polygon[count++] = mix(p, q, here / (here - next));
    }
  }
  float doubled = 0;
  for (int i = 0; i < count; ++i) {
    if (std::abs(dot(polygon[i], up)) > tolerance) return 0;
    if (i >= 2) doubled += dot(cross(polygon[i - 1] - polygon[0], polygon[i] - polygon[0]), up);
  }
  return std::abs(doubled) / 2;
}

}  // namespace

std::vector<std::vector<Overlap>> find_overlaps(std::span<const PlacedFace> faces, float reach,
                                                const Tolerance& tolerance, const Loading& loading) {
  constexpr float kLeastCosine = 0.9998F;
  // Faces that only share an edge overlap by rounding.
  constexpr float kLeastShare = 1e-3F;
  constexpr float kMostLayers = 16;
  if (faces.empty()) return {};
  std::vector<BoxTree::Item> items(faces.size());
  for (u32 i = 0; i < faces.size(); ++i) {
    items[i].face = i;
    for (const vec3 corner : faces[i].corners) items[i].box.grow(corner);
  }
  const BoxTree tree(std::move(items));

  const std::size_t most_visits = 512 + (std::size_t{1} << 26) / faces.size();
  std::vector<std::vector<Overlap>> overlaps(faces.size());
  parallel_for(faces.size(), [&](std::size_t i) {
    loading.check_cancelled();
    const BoxTree::Item& item = tree.items()[i];
    const PlacedFace& face = faces[item.face];
    std::size_t visits = 0;
    float layers = 0;
    tree.search({item.box.lo - reach, item.box.hi + reach}, [&](u32 index) {
      const PlacedFace& other = faces[index];
      const bool parallel = index != item.face && std::abs(dot(face.normal, other.normal)) > kLeastCosine;
      const float gap = parallel ? tolerance(face, other) : -1;
      const float area = gap < 0 ? 0 : shared_area(face, other, gap);
      if (area > kLeastShare * std::min(face.area, other.area)) {
        overlaps[item.face].push_back({index, area / face.area});
        layers += area / face.area;
      }
      return ++visits < most_visits && layers < kMostLayers;
    });
  });
  return overlaps;
}

}  // namespace lucida::io
