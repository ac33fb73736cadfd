#include "kernels/accel/split_build.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <memory>
#include <span>

#include "kernels/accel/layout.h"
#include "kernels/exec/parallel.h"

namespace lucida::kernels {
namespace {

template <class First, class Second>
void in_parallel(const First& first, const Second& second) {
  parallel_for(2, [&](std::size_t side) { side == 0 ? first() : second(); });
}

constexpr int kBins = 64;
/// Spatial splits are tried where the children would overlap by this share of the root's area.
constexpr float kMinOverlap = 1e-6F;
constexpr std::size_t kParallelNode = 1024;
constexpr std::size_t kParallelBinning = 16384;

/// The part of a face inside `box`.
struct Reference {
  Box box;
  u32 face;
};

using References = std::span<Reference>;

struct Bin {
  Box box;
  /// References that start and end here. They differ only for spatial splits.
  u32 entries;
  u32 exits;
};

/// Equal slabs of a box along each axis.
struct Grid {
  Lanes origin;
  Lanes scale{};
  int bins;

  Grid(const Box& box, int count) : origin(box.lo), bins(count) {
    for (int axis = 0; axis < 3; ++axis) {
      const float bins_a_unit = static_cast<float>(count) / (box.hi[axis] - box.lo[axis]);
      scale[axis] = is_finite(bins_a_unit) ? bins_a_unit : 0;
    }
  }
  int bin(Lanes p, int axis) const {
    return std::clamp(static_cast<int>(((p - origin) * scale)[axis]), 0, bins - 1);
  }
  float plane(int bin, int axis) const { return origin[axis] + static_cast<float>(bin) / scale[axis]; }
};

struct Split {
  float cost = kInfinity;
  int axis = 0;
  /// The first bin of the right side.
  int bin = 0;
  Box left = Box::none();
  Box right = Box::none();
  u32 left_count = 0;
  u32 right_count = 0;
};

class Histogram {
 public:
  /// Calls add(histogram, reference) for every reference, on all cores if there are many.
  template <class Add>
  Histogram(int bins, References references, const Add& add) : count_(bins) {
    for (auto& row : bins_) std::fill_n(row.begin(), bins, Bin{Box::none(), 0, 0});
    fill(references, add);
  }

  Bin& at(int axis, int bin) { return bins_[axis][bin]; }

  /// The cheapest split that leaves neither side empty and at most `limit` references in all.
  Split best(std::size_t limit) const {
    Split best;
    for (int axis = 0; axis < 3; ++axis) {
      std::array<Bin, kBins> right;
      Bin sum{Box::none(), 0, 0};
      for (int bin = count_ - 1; bin > 0; --bin) right[bin] = sum = merged(sum, bins_[axis][bin]);
      sum = {Box::none(), 0, 0};
      for (int bin = 1; bin < count_; ++bin) {
        sum = merged(sum, bins_[axis][bin - 1]);
        const Bin& rest = right[bin];
        if (sum.entries == 0 || rest.exits == 0 || sum.entries + rest.exits > limit) continue;
        const float cost = sum.box.half_area() * sum.entries + rest.box.half_area() * rest.exits;
        if (cost < best.cost) best = {cost, axis, bin, sum.box, rest.box, sum.entries, rest.exits};
      }
    }
    return best;
  }

 private:
  static Bin merged(const Bin& a, const Bin& b) {
    return {a.box | b.box, a.entries + b.entries, a.exits + b.exits};
  }

  template <class Add>
  void fill(References references, const Add& add) {
    if (references.size() < kParallelBinning) {
      for (const Reference& reference : references) add(*this, reference);
      return;
    }
    const std::size_t half = references.size() / 2;
    Histogram other(count_, {}, add);
    in_parallel([&] { fill(references.first(half), add); },
                [&] { other.fill(references.subspan(half), add); });
    for (int axis = 0; axis < 3; ++axis) {
      for (int bin = 0; bin < count_; ++bin) at(axis, bin) = merged(at(axis, bin), other.at(axis, bin));
    }
  }

  std::array<std::array<Bin, kBins>, 3> bins_;
  int count_;
};

/// Cuts a reference's box in two, as tightly as its triangle allows.
class Cutter {
 public:
  Cutter(const Geometry& geometry, u32 face) {
    for (int i = 0; i < 3; ++i) {
      const vec3 p = geometry.corner(face, i);
      corners_[i] = Lanes{p.x, p.y, p.z, 0};
    }
  }

  std::pair<Box, Box> cut(const Box& box, int axis, float plane) const {
    Box left = Box::none();
    Box right = left;
    for (int i = 0; i < 3; ++i) {
      const Lanes a = corners_[i];
      const Lanes b = corners_[(i + 1) % 3];
      if (a[axis] <= plane) left.grow({a, a});
      if (a[axis] >= plane) right.grow({a, a});
      if ((a[axis] < plane) != (b[axis] < plane)) {
        const Lanes step = (b - a) * ((plane - a[axis]) / (b[axis] - a[axis]));
        const Lanes rounding = 3e-7F * ((a < 0 ? -a : a) + (step < 0 ? -step : step));
        const Box crossing{a + step - rounding, a + step + rounding};
        left.grow(crossing);
        right.grow(crossing);
      }
    }
    left.hi[axis] = plane;
    right.lo[axis] = plane;
    return {tidy(left & box), tidy(right & box)};
  }

 private:
  static Box tidy(const Box& box) { return box.empty() ? Box::none() : box; }

  std::array<Lanes, 3> corners_{};
};

class Builder {
 public:
  Builder(const Geometry& geometry, LinkedNode* nodes, const Progress& progress)
      : geometry_(geometry), nodes_(nodes), progress_(progress) {}

  u32 size() const { return size_; }

  /// The node's references are the first `count` of `room`; the rest is space for splitting them.
  void build(u32 index, u32 parent, References room, std::size_t count, int depth) {
    LinkedNode& node = nodes_[index];
    node = {room[0].box, {room[0].face, kNone}, parent};
    if (count == 1) return;
    progress_.check_cancelled();
    const References references = room.first(count);
    Box centres = Box::none();
    for (const Reference& reference : references) {
      node.box.grow(reference.box);
      centres.grow({reference.box.centre(), reference.box.centre()});
    }
    if (depth == 0) min_overlap_ = kMinOverlap * node.box.half_area();

    // Halving is the only split that is sure to end within the depth that is left.
    const bool halve = count == 2 || depth + static_cast<int>(std::bit_width(count)) >= kMaxTreeDepth;
    const Sides sides = halve ? split_in_half(references, centres) : split(room, count, node.box, centres);
    const std::size_t left = sides.left;
    const std::size_t right = sides.right;
    const std::size_t left_room = left + (room.size() - left - right) * left / (left + right);
    memmove(&room[left_room], &room[left], right * sizeof(Reference));

    const u32 first = size_.fetch_add(2, std::memory_order_relaxed);
    node.children = {first, first + 1};
    const auto build_left = [&] { build(first, index, room.first(left_room), left, depth + 1); };
    const auto build_right = [&] { build(first + 1, index, room.subspan(left_room), right, depth + 1); };
    if (count >= kParallelNode) {
      in_parallel(build_left, build_right);
    } else {
      build_left();
      build_right();
    }
    node.box = nodes_[first].box | nodes_[first + 1].box;
  }

 private:
  /// How many references each child has; the right ones follow the left ones.
  struct Sides {
    std::size_t left;
    std::size_t right;
  };

  static Sides split_in_half(References references, const Box& centres) {
    const Lanes extent = centres.hi - centres.lo;
    const int axis = extent[0] > std::max(extent[1], extent[2]) ? 0 : extent[1] > extent[2] ? 1 : 2;
    const std::size_t half = references.size() / 2;
    std::ranges::nth_element(references, references.begin() + half, {},
                             [axis](const Reference& r) { return r.box.centre()[axis]; });
    return {half, references.size() - half};
  }

  Sides split(References room, std::size_t count, const Box& box, const Box& centres) const {
    const References references = room.first(count);
    const int bins = static_cast<int>(std::min<std::size_t>(kBins, 4 + count / 2));
    const Grid grid(centres, bins);
    const Split object = Histogram(bins, references, [&grid](Histogram& histogram, const Reference& r) {
                           for (int axis = 0; axis < 3; ++axis) {
                             Bin& bin = histogram.at(axis, grid.bin(r.box.centre(), axis));
                             bin = {bin.box | r.box, bin.entries + 1, bin.exits + 1};
                           }
                         }).best(count);
    if (object.left_count == 0) return split_in_half(references, centres);

    const Box overlap = object.left & object.right;
    if (room.size() > count && !overlap.empty() && overlap.half_area() > min_overlap_) {
      const Grid slabs(box, bins);
      const Split spatial = Histogram(slabs.bins, references, [&](Histogram& histogram, const Reference& r) {
                              add_pieces(histogram, slabs, r);
                            }).best(room.size());
      if (spatial.cost < object.cost) {
        const Sides sides = split_space(room, count, slabs, spatial);
        if (sides.left > 0 && sides.right > 0) return sides;
      }
    }
    const auto right = std::ranges::partition(
        references, [&](const Reference& r) { return grid.bin(r.box.centre(), object.axis) < object.bin; });
    if (right.empty() || right.size() == count) return split_in_half(references, centres);
    return {count - right.size(), right.size()};
  }

  void add_pieces(Histogram& histogram, const Grid& slabs, const Reference& reference) const {
    progress_.check_cancelled();
    for (int axis = 0; axis < 3; ++axis) {
      const int first = slabs.bin(reference.box.lo, axis);
      const int last = slabs.bin(reference.box.hi, axis);
      Box rest = reference.box;
      if (first < last) {
        const Cutter cutter(geometry_, reference.face);
        for (int bin = first; bin < last; ++bin) {
          const auto [left, right] = cutter.cut(rest, axis, slabs.plane(bin + 1, axis));
          histogram.at(axis, bin).box.grow(left);
          rest = right;
        }
      }
      histogram.at(axis, last).box.grow(rest);
      ++histogram.at(axis, first).entries;
      ++histogram.at(axis, last).exits;
    }
  }

  /// A reference across the plane goes to one side whole if that is cheaper than cutting it.
  Sides split_space(References room, std::size_t count, const Grid& slabs, Split split) const {
    std::vector<Reference> right;
    right.reserve(split.right_count);
    std::size_t left = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const Reference reference = room[i];
      Box left_part = Box::none();
      Box right_part = Box::none();
      if (slabs.bin(reference.box.hi, split.axis) < split.bin) {
        left_part = reference.box;
      } else if (slabs.bin(reference.box.lo, split.axis) < split.bin) {
        const float left_area = split.left.half_area();
        const float right_area = split.right.half_area();
        const float all_left = ((split.left | reference.box).half_area() - left_area) * split.left_count;
        const float all_right = ((split.right | reference.box).half_area() - right_area) * split.right_count;
        if (all_left < right_area && all_left - right_area < all_right - left_area) {
          split.left.grow(left_part = reference.box);
          --split.right_count;
        } else if (all_right < left_area) {
          split.right.grow(reference.box);
          --split.left_count;
        } else {
          std::tie(left_part, right_part) =
              Cutter(geometry_, reference.face)
                  .cut(reference.box, split.axis, slabs.plane(split.bin, split.axis));
        }
      }
      if (left_part.empty()) {
        right.push_back(reference);
      } else if (right_part.empty()) {
        room[left++] = reference;
      } else {
        room[left++] = {left_part, reference.face};
        right.push_back({right_part, reference.face});
      }
    }
    std::ranges::copy(right, room.begin() + left);
    return {left, right.size()};
  }

  const Geometry& geometry_;
  LinkedNode* nodes_;
  const Progress& progress_;
  std::atomic<u32> size_ = 1;
  float min_overlap_ = 0;
};

/// Splitting triangles may add half as many references again.
std::size_t with_splits(std::size_t references) { return references + references / 2; }

}  // namespace

LinkedTree build_with_splits(const Geometry& geometry, FaceRange range, const Progress& progress) {
  const auto room = std::make_unique_for_overwrite<Reference[]>(with_splits(range.count));
  std::size_t count = 0;
  for (u32 face = range.first; face < range.first + range.count; ++face) {
    progress.check_cancelled();
    const auto corner = [&](int i) { return geometry.corner(face, i); };
    if (corner(0) == corner(1) || corner(1) == corner(2) || corner(2) == corner(0)) continue;
    Bounds box;
    for (int i = 0; i < 3; ++i) box.grow(corner(i));
    room[count++] = {Box::of(box), face};
  }
  if (count == 0) return {};
  LinkedTree tree{std::make_unique_for_overwrite<LinkedNode[]>(2 * with_splits(count))};
  Builder builder(geometry, tree.nodes.get(), progress);
  builder.build(0, kNone, {room.get(), with_splits(count)}, count, 0);
  tree.size = builder.size();
  return tree;
}

}  // namespace lucida::kernels
