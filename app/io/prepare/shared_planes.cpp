#include "app/io/prepare/shared_planes.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <ranges>

#include <glm/matrix.hpp>

#include "kernels/core/hash.h"
#include "kernels/exec/parallel.h"

namespace lucida::io {
namespace {

/// A hash table of the cells of a grid over planes, which notes whether rivals have met in each. Any thread
/// may add to it.
class PlaneTable {
 public:
  /// The grid grows finer with the model, so that as few of its faces meet by chance.
  explicit PlaneTable(u64 faces)
      : slots_(2 * faces + 2 * kMostProbes),
        cells_per_unit_(std::clamp(std::round(3 * std::cbrt(static_cast<float>(faces))), 8.0F, 512.0F)) {}

  struct Entry {
    u32 hash;
    u32 owner;
  };

  /// Calls visit(entry) for the face's own cell, and then for those that rounding could have put it in.
  template <class Visit>
  void for_each_cell(const PlacedFace& face, u32 group, const Visit& visit) const {
    constexpr float kMargin = 1.0F / 32;
    // These odd numbers keep the planes that models favour away from every boundary.
    const bool back = dot(face.normal, vec3(0.6319F, 0.5507F, 0.4133F)) < 0;
    const vec4 plane(face.normal, dot(face.normal, face.corners[0]));
    const vec4 place = (back ? -plane : plane) * cells_per_unit_ + (2 * cells_per_unit_ + 0.382F);
    const glm::uvec4 cell(place);
    const glm::uvec4 other = glm::uvec4(place - kMargin) + glm::uvec4(place + kMargin) - cell;
    const u32 owner = 1 + (back ? 1 : 0) + 2 * (group % (kMixed / 2 - 1));
    u32 near_boundary = 0;
    for (int axis = 0; axis < 4; ++axis) near_boundary |= (other[axis] != cell[axis] ? 1U : 0U) << axis;
    for (u32 axes = 0;; axes = (axes - near_boundary) & near_boundary) {
      const auto along = [&](int axis) { return (axes >> axis & 1U) != 0 ? other[axis] : cell[axis]; };
      visit(Entry{hash32(along(0) | along(1) << 16U, along(2) | along(3) << 16U), owner});
      if (axes == near_boundary) return;
    }
  }

  void prefetch(Entry entry) const { __builtin_prefetch(&slots_[home(entry)], 1); }

  /// Returns the cell's slot.
  u32 add(Entry entry) {
    const u32 check = entry.hash << 16U;
    for (u32 slot = home(entry);; ++slot) {
      const std::atomic_ref word(slots_[slot]);
      u32 found = word.load(std::memory_order_relaxed);
      if (found == 0 && word.compare_exchange_strong(found, check | entry.owner, std::memory_order_relaxed))
        return slot;
      if (found == (check | entry.owner)) return slot;
      if ((found & ~kMixed) != check && slot < home(entry) + kMostProbes) continue;
      word.store(found | kMixed, std::memory_order_relaxed);
      return slot;
    }
  }

  bool has_rivals(u32 slot) const { return (slots_[slot] & kMixed) == kMixed; }

 private:
  static constexpr u32 kMostProbes = 256;
  static constexpr u32 kMixed = 0xffff;

  u32 home(Entry entry) const { return static_cast<u32>(entry.hash * (slots_.size() - kMostProbes) >> 32U); }

  /// Half of a cell's hash, and below that its owner: a side and a group, or kMixed. 0 is free.
  std::vector<u32> slots_;
  float cells_per_unit_;
};

/// Some of a mesh's triangles.
struct FaceRun {
  u32 mesh;
  u32 first;
  u32 count;
  /// Of its first face among all the meshes'.
  u64 number;
};

std::vector<FaceRun> face_runs(std::span<const PlacedMesh> meshes) {
  constexpr u32 kLongest = 1024;
  std::vector<FaceRun> runs;
  u64 number = 0;
  for (u32 mesh = 0; mesh < meshes.size(); ++mesh) {
    const auto count = static_cast<u32>(meshes[mesh].mesh->triangles.size());
    for (u32 first = 0; first < count; first += kLongest)
      runs.push_back({mesh, first, std::min(kLongest, count - first), number + first});
    number += count;
  }
  return runs;
}

/// `side` is -1 for a mesh that is placed mirrored.
PlacedFace place_face(const PlacedMesh& placed, float side, u32 mesh, u32 triangle) {
  PlacedFace face{.mesh = mesh, .triangle = triangle};
  const uvec3 vertices = placed.mesh->triangles[triangle];
  for (int c = 0; c < 3; ++c)
    face.corners[c] = placed.to_model * vec4(placed.mesh->positions[vertices[c]], 1);
  const vec3 perpendicular = cross(face.corners[1] - face.corners[0], face.corners[2] - face.corners[0]);
  // Rounding can take a face far outside the sphere, if its mesh's own coordinates are huge.
  if (const float doubled = length(perpendicular); doubled > 1e-18F && length_squared(face.corners[0]) < 3) {
    face.area = doubled / 2;
    face.normal = perpendicular * (side / doubled);
  }
  return face;
}

float side_of(const PlacedMesh& placed) {
  return determinant(glm::dmat3(glm::mat3(placed.to_model))) < 0 ? -1 : 1;
}

bool come_near(const PlacedFace& a, const PlacedFace& b) {
  constexpr float kGap = 0x1p-12F;
  const auto lo = [](const PlacedFace& face) {
    return min(face.corners[0], min(face.corners[1], face.corners[2]));
  };
  const auto hi = [](const PlacedFace& face) {
    return max(face.corners[0], max(face.corners[1], face.corners[2]));
  };
  return max_component(max(lo(a) - hi(b), lo(b) - hi(a))) < kGap;
}

struct CellMember : PlaneTable::Entry {
  const PlacedFace* face;
  /// Set if the face has a rival nearby.
  u8* kept;
};

/// A crowded cell is not worth comparing pair by pair.
void keep_near_rivals(std::vector<CellMember>& members) {
  constexpr std::ptrdiff_t kCrowd = 128;
  std::ranges::sort(members, {}, &CellMember::hash);
  for (auto first = members.begin(), last = first; first != members.end(); first = last) {
    while (last != members.end() && last->hash == first->hash) ++last;
    for (const CellMember& own : std::span(first, last)) {
      const auto is_near = [&](const CellMember& other) {
        return other.owner != own.owner && come_near(*own.face, *other.face);
      };
      if (last - first > kCrowd || std::any_of(first, last, is_near))
        std::atomic_ref(*own.kept).store(1, std::memory_order_relaxed);
    }
  }
}

/// Most rivals share a cell by chance, and lie far apart.
std::vector<PlacedFace> without_distant_rivals(const PlaneTable& table, std::span<const PlacedMesh> meshes,
                                               const std::vector<std::vector<PlacedFace>>& runs) {
  std::size_t count = 0;
  for (const std::vector<PlacedFace>& run : runs) count += run.size();
  std::vector<u8> kept(count);
  // Each has whole cells, so they can be worked on side by side.
  std::array<std::vector<CellMember>, 64> buckets;
  u8* flag = kept.data();
  for (const PlacedFace& face : std::views::join(runs)) {
    table.for_each_cell(face, meshes[face.mesh].group, [&](PlaneTable::Entry entry) {
      buckets[entry.hash % buckets.size()].push_back({entry, &face, flag});
    });
    ++flag;
  }
  parallel_for(buckets.size(), [&](std::size_t i) { keep_near_rivals(buckets[i]); });

  std::vector<PlacedFace> faces;
  faces.reserve(std::ranges::count(kept, 1));
  flag = kept.data();
  for (const PlacedFace& face : std::views::join(runs)) {
    if (*flag++ != 0) faces.push_back(face);
  }
  return faces;
}

}  // namespace

std::vector<PlacedFace> faces_in_shared_planes(std::span<const PlacedMesh> meshes, const Loading& loading) {
  const std::vector<FaceRun> runs = face_runs(meshes);
  if (runs.empty()) return {};
  std::vector<u32> slots(runs.back().number + runs.back().count, kNone);
  PlaneTable table(slots.size());
  parallel_ranges(runs.size(), [&](std::size_t begin, std::size_t end) {
    // A run's cells are all prefetched before the first is needed. Each comes with its face's number.
    std::vector<std::pair<PlaneTable::Entry, u64>> entries;
    for (const FaceRun& run : std::span(runs).subspan(begin, end - begin)) {
      loading.check_cancelled();
      const PlacedMesh& placed = meshes[run.mesh];
      const float side = side_of(placed);
      entries.clear();
      for (u32 i = 0; i < run.count; ++i) {
        const PlacedFace face = place_face(placed, side, run.mesh, run.first + i);
        if (!(face.area > 0 && face.area < 4)) continue;
        table.for_each_cell(face, placed.group, [&](PlaneTable::Entry entry) {
          table.prefetch(entry);
          entries.emplace_back(entry, run.number + i);
        });
      }
      for (const auto& [entry, number] : entries) {
        const u32 slot = table.add(entry);
        if (slots[number] == kNone) slots[number] = slot;
      }
    }
  });

  std::vector<std::vector<PlacedFace>> found(runs.size());
  parallel_for(runs.size(), [&](std::size_t r) {
    const FaceRun& run = runs[r];
    const float side = side_of(meshes[run.mesh]);
    for (u32 i = 0; i < run.count; ++i) {
      if (const u32 slot = slots[run.number + i]; slot != kNone && table.has_rivals(slot))
        found[r].push_back(place_face(meshes[run.mesh], side, run.mesh, run.first + i));
    }
  });
  return without_distant_rivals(table, meshes, found);
}

}  // namespace lucida::io
