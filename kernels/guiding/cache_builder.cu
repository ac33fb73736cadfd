#include <bit>

#include "kernels/core/atomics.h"
#include "kernels/exec/launch.cuh"
#include "kernels/guiding/cache_builder.h"

namespace lucida::kernels {
namespace {

/// A cell needs this many visits for its bins to mean anything.
constexpr u32 kLeastVisits = 400;
static_assert(PathRecords::kMostRecords * PathRecords::kVertices * GuidingCache::kLevels / kLeastVisits <
                  0xffff,
              "cells are numbered in 16 bits");
/// The mean square of the light that a path goes on to find, over the square of its mean.
constexpr double kPathNoise = 2;
constexpr float kShareOfNeighbours = 0.3F;
/// The material always picks some rays, which bounds the harm of a bin that is wrongly dark.
constexpr float kMostGuidingProbability = 0.7F;

/// Calls visit(record, k) for each vertex that is on a surface that spreads light and has all its light
/// known.
template <class Visit>
struct EachVertex {
  PathRecords records;
  Visit visit;

  LUCIDA_HD void operator()(std::size_t thread) const {
    const auto record = static_cast<u32>(thread);
    if (!is_finite(records.totals[record])) return;
    for (int k = 0; k + 1 < PathRecords::kVertices; ++k) {
      const PathVertex vertex = records.vertex(record, k);
      if (vertex.facing != PathVertex::kNoFacing && vertex.throughput > 0) visit(records, record, k, vertex);
      if (vertex.continues == 0) return;
    }
  }
};

struct CountVisits {
  GuidingCache cache;
  u32* visits;

  LUCIDA_HD void operator()(const PathRecords& /*records*/, u32 /*record*/, int /*k*/,
                            const PathVertex& vertex) const {
    for (const u32 slot : cache.slots_at(vertex.position, vertex.facing)) atomic_add(visits[slot], 1);
  }
};

struct NumberCells {
  u32* visits;

  u16* slots;

  LUCIDA_HD void operator()(std::size_t slot) const {
    slots[slot] = visits[slot] < kLeastVisits ? 0 : atomic_add(visits[GuidingCache::kSlots], 1) + 1;
  }
};

template <class Add>
LUCIDA_HD void for_cells_at(const GuidingCache& cache, CellSums* sums, const PathVertex& vertex,
                            const Add& add) {
  for (const u32 slot : cache.slots_at(vertex.position, vertex.facing)) {
    if (const u32 cell = cache.slots[slot]) add(sums[cell - 1]);
  }
}

struct SumLight {
  GuidingCache cache;
  CellSums* sums;

  LUCIDA_HD void operator()(const PathRecords& records, u32 record, int k, const PathVertex& vertex) const {
    const float total = records.totals[record];
    const float after = vertex.continues != 0 ? records.vertex(record, k + 1).before : total;
    const float direct = after - (vertex.before + vertex.emitted);
    for_cells_at(cache, sums, vertex, [&](CellSums& cell) {
      if (direct > 0) atomic_add(cell.direct, direct / vertex.throughput);
      if (total > after) atomic_add(cell.indirect, (total - after) / vertex.throughput);
    });
  }
};

struct MeanLight {
  const u32* visits;
  const u16* slots;
  const CellSums* sums;
  GuidingCell* cells;

  LUCIDA_HD void operator()(std::size_t slot) const {
    if (slots[slot] == 0) return;
    const CellSums& sum = sums[slots[slot] - 1];

    cells[slots[slot] - 1].direct = static_cast<float>(sum.direct / visits[slot]);
    cells[slots[slot] - 1].indirect = static_cast<float>(sum.indirect / visits[slot]);
  }
};

/// A ray is credited with the mean light of the cell that it lands in, which is far less noisy than what the
/// rest of its path happened to find.
struct SumDirections {
  GuidingCache cache;
  CellSums* sums;

  LUCIDA_HD void operator()(const PathRecords& records, u32 record, int k, const PathVertex& vertex) const {
    if (vertex.continues == 0 || !(vertex.pdf > 0)) return;
    const float before = records.vertex(record, k + 1).before;
    float found = records.totals[record] - before;
    float beyond = 0;
    for (int j = k + 1; j < PathRecords::kVertices; ++j) {
      const PathVertex next = records.vertex(record, j);
      if (const GuidingCell* cell =
              next.facing == PathVertex::kNoFacing ? nullptr : cache.find(next.position, next.facing)) {
        found = next.before + next.emitted - before;
        beyond = next.throughput * (cell->direct + cell->indirect);
        break;
      }
      if (next.continues == 0) break;
    }
    const double square =
        (static_cast<double>(found) * found + kPathNoise * static_cast<double>(beyond) * beyond) *
        vertex.pdf / sqr(vertex.throughput);
    const float material_pdf = bits_float(static_cast<u32>(vertex.material_pdf) << 16);
    if (!(square > 0 && square < 1e300 && material_pdf > 0)) return;
    for_cells_at(cache, sums, vertex, [&](CellSums& cell) {
      atomic_add(cell.squares[vertex.bin], square);
      atomic_add(cell.unguided, square / material_pdf);
    });
  }
};

/// Variance is least if a bin's probability is the root of its second moment (Rath and others 2020).
struct ShapeCell {
  const CellSums* sums;
  GuidingCell* cells;

  LUCIDA_HD void operator()(std::size_t i) const {
    constexpr int kSide = kBinsPerSide;
    const CellSums& sum = sums[i];
    GuidingCell& cell = cells[i];
    const double scale = sum.unguided > 0 ? 1 / sum.unguided : 0;
    float roots[kBins];
    for (u32 bin = 0; bin < kBins; ++bin) {
      const vec3 centre =
          octahedron_direction((vec2(bin % kSide, bin / kSide) + 0.5F) * (2.0F / kSide) - 1.0F);
      roots[bin] = sqrtf(static_cast<float>(sum.squares[bin] * scale) * DirectionBin::of(centre).steradians);
    }
    // Each bin gives a little to its neighbours, which may have been unlucky. The map mirrors at its edges.
    const auto root = [&](int x, int y) {
      if (x < 0 || x >= kSide) return roots[(kSide - 1 - y) * kSide + glm::clamp(x, 0, kSide - 1)];
      if (y < 0 || y >= kSide) return roots[glm::clamp(y, 0, kSide - 1) * kSide + kSide - 1 - x];
      return roots[y * kSide + x];
    };
    float total = 0;
    for (const float value : roots) total += value;
    float running = 0;
    for (int y = 0; y < kSide; ++y) {
      for (int x = 0; x < kSide; ++x) {
        cell.bins[y].at[x] =
            static_cast<std::int16_t>(total > 0 ? glm::min(running / total, 1.0F) * GuidingCell::kWhole : 0);
        running +=
            glm::mix(root(x, y), (root(x - 1, y) + root(x + 1, y) + root(x, y - 1) + root(x, y + 1)) / 4,
                     kShareOfNeighbours);
      }
      cell.rows.at[y] = cell.bins[y].at[0];
    }
    // total^2 is the second moment of perfect guiding over that of none. Noise alone brings it a little
    // below 1.
    cell.guiding_probability = total > 0 ? kMostGuidingProbability * clamp01((0.9F - sqr(total)) / 0.3F) : 0;
  }
};

}  // namespace

GuidingCache GuidingCacheBuilder::build(const Device& device, const PathRecords& records, GuidingCache grid) {
  const auto each_vertex = [&]<class Visit>(const Visit& visit) {
    launch(device, records.count, EachVertex<Visit>{records, visit});
  };
  visits_.reserve(device, GuidingCache::kSlots + 1);
  slots_.reserve(device, GuidingCache::kSlots);
  visits_.zero();
  each_vertex(CountVisits{grid, visits_.data()});

  launch(device, GuidingCache::kSlots, NumberCells{visits_.data(), slots_.data()});
  const u32 cells = download(device, View<u32>{visits_.data() + GuidingCache::kSlots, 1})[0];

  if (cells == 0) return {};

  sums_.reserve(device, std::bit_ceil(cells));
  cells_.reserve(device, std::bit_ceil(cells));
  sums_.zero();
  grid.slots = slots_.data();
  grid.cells = cells_.data();
  each_vertex(SumLight{grid, sums_.data()});
  launch(device, GuidingCache::kSlots, MeanLight{visits_.data(), slots_.data(), sums_.data(), cells_.data()});
  each_vertex(SumDirections{grid, sums_.data()});
  launch(device, cells, ShapeCell{sums_.data(), cells_.data()});
  return grid;
}

}  // namespace lucida::kernels
