#include <bit>
#include <utility>

#include "kernels/core/atomics.h"
#include "kernels/exec/launch.cuh"
#include "kernels/guiding/cache_builder.h"
#include "kernels/guiding/cell_fit.h"

namespace lucida::kernels {
namespace {

/// A cell needs this many visits for its lobes to mean anything, and gains little from more than this many.
constexpr u32 kLeastVisits = 256;
constexpr u32 kMostVisits = 4 * kLeastVisits;
static_assert(PathRecords::kMostRecords * PathRecords::kVertices * GuidingGrid::kLevels / kLeastVisits <
                  GuidingCache::kSlots,
              "a cell's number fits in a slot");
/// Of the likeliest kind of light's, for a kind that has not been seen to shine here.
constexpr float kLeastOdds = 0.15F;

/// The number of a path's vertices that have all their light known.
LUCIDA_HD int known_vertices(const PathRecords& records, u32 record) {
  if (!is_finite(records.totals[record])) return 0;
  int count = 1;
  while (count + 1 < PathRecords::kVertices && records.vertex(record, count - 1).continues != 0) ++count;
  return count;
}

LUCIDA_HD bool trains(const PathVertex& vertex) {
  return vertex.facing != PathVertex::kNoFacing && vertex.throughput > 0;
}

/// By path: lists its vertices, each as its voxel's key over its index.
struct ListVertices {
  PathRecords records;
  GuidingGrid grid;
  u64* entries;
  u32* count;

  LUCIDA_HD void operator()(std::size_t thread) const {
    const auto record = static_cast<u32>(thread);
    const int known = known_vertices(records, record);
    u32 wanted = 0;
    for (int k = 0; k < known; ++k) wanted += trains(records.vertex(record, k)) ? 1 : 0;
    u64* entry = entries + atomic_add(*count, wanted);
    for (int k = 0; k < known; ++k) {
      const PathVertex& vertex = records.vertex(record, k);
      if (trains(vertex))
        *entry++ = u64{grid.key(vertex.position, vertex.facing)} << 32 | (&vertex - records.vertices);
    }
  }
};

/// By sorted vertex: makes a cell of each voxel that starts there and has enough.
struct FindCells {
  View<const u64> entries;
  u32* slots;
  CellRange* ranges;
  u32* count;

  LUCIDA_HD void operator()(std::size_t first) const {
    if (first + kLeastVisits > entries.size) return;
    for (int level = 0; level < GuidingGrid::kLevels; ++level) {
      const auto voxel = [&](std::size_t i) { return GuidingGrid::voxel(entries[i] >> 32, level); };
      const u32 own = voxel(first);
      if (first > 0 && voxel(first - 1) == own) return;
      std::size_t last = first + kLeastVisits - 1;
      if (voxel(last) != own) continue;
      for (std::size_t end = entries.size; end - last > 1;) {
        const std::size_t middle = (last + end) / 2;
        (voxel(middle) == own ? last : end) = middle;
      }
      const u32 cell = atomic_add(*count, 1);
      ranges[cell] = {static_cast<u32>(first), static_cast<u32>(last + 1 - first), level};
      // Of two voxels that want one slot, the same one always wins. The other's points use a coarser cell.
      const u32 hash = hash32(own);
      raise_to(slots + hash % GuidingCache::kSlots, hash - hash % GuidingCache::kSlots + cell + 1);
    }
  }
};

/// What the steps that follow share.
struct Iteration {
  PathRecords records;
  const u64* entries;
  const CellRange* ranges;
  GuidingCache cache;
  GuidingCell* cells;
  CellHistory* histories;
  GuidingCache earlier;
  const CellHistory* earlier_histories;

  static LUCIDA_HD u32 cell_of(std::size_t thread) {
#ifdef __CUDA_ARCH__
    thread /= CellSamples::kWarp;
#endif
    return static_cast<u32>(thread);
  }

  LUCIDA_HD CellSamples samples(u32 cell, u32 scale) const {
    // Finer cells cover nearly all of a crowded one.
    const bool covered = ranges[cell].level > 0 && ranges[cell].count > 8 * kLeastVisits;
    const u32 most = scale * (covered ? kLeastVisits : kMostVisits);
    return {records, entries + ranges[cell].first, ranges[cell].count, ceil_div(ranges[cell].count, most)};
  }

  LUCIDA_HD const PathVertex& middle_vertex(u32 cell) const {
    return records.vertices[static_cast<u32>(entries[ranges[cell].first + ranges[cell].count / 2])];
  }

  /// The earlier cache's cell in this one's place, and no smaller.
  LUCIDA_HD const GuidingCell* prior(u32 cell, float width) const {
    const PathVertex& vertex = middle_vertex(cell);
    const int level = glm::min(ilogbf(width / earlier.grid.width(vertex.position)), GuidingGrid::kLevels - 1);
    return earlier.find(vertex.position, vertex.facing, level);
  }

  LUCIDA_HD const CellHistory* history_of(const GuidingCell* prior) const {
    return prior == nullptr ? nullptr : earlier_histories + (prior - earlier.cells);
  }
};

/// By cell: its centre and mean light.
struct AverageCell : Iteration {
  float memory;

  LUCIDA_HD void operator()(std::size_t thread) const {
    const u32 cell = cell_of(thread);
    const CellSamples visits = samples(cell, 2);
    const vec3 middle = middle_vertex(cell).position;
    vec3 offset(0);
    float albedo = 0;
    vec2 light(0);
    vec3 moments(0);
    visits.for_each([&](u32 index) {
      const PathVertex& vertex = records.vertices[index];
      const float total = records.totals[index % records.count];
      const float after = vertex.continues != 0 ? records.vertices[index + records.count].before : total;
      offset += vertex.position - middle;
      albedo += vertex.albedo();
      const vec2 own =
          glm::max(vec2(after - (vertex.before + vertex.emitted), total - after), 0.0F) / vertex.throughput;
      light += own;
      const u32 kind = vertex.light_kind;
      moments +=
          vec3(kind == 0, kind == 1, kind == 2) * (sqr(own.x) * static_cast<float>(vertex.light_probability));
    });
    offset = CellSamples::sum(offset);
    albedo = CellSamples::sum(albedo);
    light = vec2(CellSamples::sum(light.x), CellSamples::sum(light.y)) / albedo;
    moments = CellSamples::sum(moments) / albedo;
    if (!is_finite(light.x + light.y)) light = vec2(0);
    if (!is_finite(moments)) moments = vec3(0);

    CellHistory history{.centre = middle + offset / static_cast<float>(visits.size()),
                        .width = cache.grid.width(middle) * static_cast<float>(1 << ranges[cell].level),
                        .iterations = 1};
    if (const GuidingCell* before = prior(cell, history.width)) {
      const CellHistory& past = *history_of(before);
      history.iterations += memory * past.iterations * sqr(glm::min(history.width / past.width, 1.0F));
      light = mix(vec2(before->direct, before->indirect), light, 1 / history.iterations);
      moments = mix(past.light_moments, moments, 1 / history.iterations);
    }
    history.light_moments = moments;
    histories[cell] = history;
    // Variance is least if a kind's probability is the root of its second moment.
    const auto kind_weight = [&](float moment) {
      const float most = max_component(moments);
      return static_cast<u32>(255 *
                              (most > 0 ? glm::clamp(sqrtf(moment / most), float{kLeastOdds}, 1.0F) : 1));
    };
    cells[cell] = {.direct = light.x,
                   .indirect = light.y,
                   .environment_weight = kind_weight(moments.x),
                   .distant_weight = kind_weight(moments.y),
                   .tree_weight = kind_weight(moments.z)};
  }
};

/// By path: credits each ray with the radiance that it found. The mean of the cell that it lands in is far
/// less noisy than what the rest of its path happened to find, so the two are blended.
struct CreditRays : Iteration {
  static constexpr float kOwnDirect = 0.5F;
  static constexpr float kOwnIndirect = 0.2F;

  LUCIDA_HD void operator()(std::size_t thread) const {
    const auto record = static_cast<u32>(thread);
    const int known = known_vertices(records, record);
    if (known == 0) return;
    const float total = records.totals[record];
    PathVertex next{.before = total};
    if (records.vertex(record, known - 1).continues != 0) next = records.vertex(record, known);
    float beyond = total - next.before;
    for (int k = known - 1; k >= 0; --k) {
      const PathVertex vertex = records.vertex(record, k);
      records.vertex(record, k).set_credit(
          next.throughput > 0 ? beyond / next.throughput : 0,
          next.facing == PathVertex::kNoFacing
              ? 0
              : 1 / glm::max(length(next.position - vertex.position), 1e-30F));
      float direct = next.before - (vertex.before + vertex.emitted);
      const GuidingCell* cell =
          trains(vertex) && vertex.bsdf().matte() ? cache.find(vertex.position, vertex.facing) : nullptr;
      if (cell != nullptr) {
        const vec2 mean = vertex.throughput * vertex.albedo() * vec2(cell->direct, cell->indirect);
        direct = glm::mix(mean.x, direct, kOwnDirect);
        beyond = glm::mix(mean.y, beyond, kOwnIndirect);
      }
      beyond += vertex.emitted + direct;
      next = vertex;
    }
  }
};

/// By cell: its lobes.
struct FitCell : Iteration {
  LUCIDA_HD void operator()(std::size_t thread) const {
    const u32 cell = cell_of(thread);
    const GuidingCell* before = prior(cell, histories[cell].width);
    CellFit fit(samples(cell, 1), histories[cell], before, history_of(before), middle_vertex(cell).facing);
    fit.fit();
    fit.store(cells[cell], histories[cell]);
  }
};

}  // namespace

GuidingCache GuidingCacheBuilder::build(const Device& device, const PathRecords& records,
                                        const GuidingGrid& grid, float memory) {
  count_.reserve(device, 1);
  count_.zero();
  u64* unsorted = sorter_.reserve(device, records.count * (PathRecords::kVertices - 1));
  launch(device, records.count, ListVertices{records, grid, unsorted, count_.data()});
  vertices_ = count_.download()[0];
  if (vertices_ < kLeastVisits) return cache_ = {};
  const View<const u64> entries = sorter_.sort(vertices_);

  next_.slots.reserve(device, GuidingCache::kSlots);
  next_.slots.zero();
  ranges_.reserve(device, std::bit_ceil(entries.size / kLeastVisits * GuidingGrid::kLevels));
  count_.zero();
  launch(device, entries.size, FindCells{entries, next_.slots.data(), ranges_.data(), count_.data()});
  const u32 cells = count_.download()[0];
  if (cells == 0) return cache_ = {};

  next_.cells.reserve(device, std::bit_ceil(cells));
  next_.histories.reserve(device, std::bit_ceil(cells));
  const Iteration iteration{.records = records,
                            .entries = entries.data,
                            .ranges = ranges_.data(),
                            .cache = {next_.slots.data(), next_.cells.data(), grid},
                            .cells = next_.cells.data(),
                            .histories = next_.histories.data(),
                            .earlier = cache_,
                            .earlier_histories = current_.histories.data()};
  const u32 threads = cells * (device.is_cuda() ? CellSamples::kWarp : 1);
  launch(device, threads, AverageCell{iteration, memory});
  launch(device, records.count, CreditRays{iteration});
  launch(device, threads, FitCell{iteration});
  std::swap(current_, next_);
  return cache_ = iteration.cache;
}

}  // namespace lucida::kernels
