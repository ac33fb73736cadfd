#include <bit>

#include "kernels/core/atomics.h"
#include "kernels/exec/launch.cuh"
#include "kernels/guiding/field_builder.h"

namespace lucida {
namespace {

/// A cell needs this many visits for its bins to mean anything.
constexpr u32 kLeastVisits = 400;
static_assert(Trails::kMostTrails * Trails::kSteps * LightField::kLevels / kLeastVisits < 0xffff,
              "cells are numbered in 16 bits");
/// The mean square of the light that a path goes on to find, over the square of its mean.
constexpr double kPathNoise = 2;
constexpr float kShareOfNeighbours = 0.3F;
/// The material always picks some rays, which bounds the harm of a bin that is wrongly dark.
constexpr float kMostTrust = 0.7F;

/// Calls lesson(trail, k) for each step that is on a surface that spreads light and has all its light known.
template <class Lesson>
struct EachStep {
  Trails trails;
  Lesson lesson;

  LUCIDA_HD void operator()(std::size_t thread) const {
    const auto trail = static_cast<u32>(thread);
    if (!is_finite(trails.totals[trail])) return;
    for (int k = 0; k + 1 < Trails::kSteps; ++k) {
      const TrailStep step = trails.step(trail, k);
      if (step.facing != TrailStep::kNoFacing && step.throughput > 0) lesson(trails, trail, k, step);
      if (step.continues == 0) return;
    }
  }
};

struct CountVisits {
  LightField field;
  u32* visits;

  LUCIDA_HD void operator()(const Trails& /*trails*/, u32 /*trail*/, int /*k*/, const TrailStep& step) const {
    for (const u32 slot : field.slots_at(step.position, step.facing)) atomic_add(visits[slot], 1);
  }
};

struct NumberCells {
  u32* visits;

  u16* slots;

  LUCIDA_HD void operator()(std::size_t slot) const {
    slots[slot] = visits[slot] < kLeastVisits ? 0 : atomic_add(visits[LightField::kSlots], 1) + 1;
  }
};

template <class Add>
LUCIDA_HD void for_cells_at(const LightField& field, CellSums* sums, const TrailStep& step, const Add& add) {
  for (const u32 slot : field.slots_at(step.position, step.facing)) {
    if (const u32 cell = field.slots[slot]) add(sums[cell - 1]);
  }
}

struct SumLight {
  LightField field;
  CellSums* sums;

  LUCIDA_HD void operator()(const Trails& trails, u32 trail, int k, const TrailStep& step) const {
    const float total = trails.totals[trail];
    const float after = step.continues != 0 ? trails.step(trail, k + 1).before : total;
    const float direct = after - (step.before + step.emitted);
    for_cells_at(field, sums, step, [&](CellSums& cell) {
      if (direct > 0) atomic_add(cell.direct, direct / step.throughput);
      if (total > after) atomic_add(cell.indirect, (total - after) / step.throughput);
    });
  }
};

struct MeanLight {
  const u32* visits;
  const u16* slots;
  const CellSums* sums;
  FieldCell* cells;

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
  LightField field;
  CellSums* sums;

  LUCIDA_HD void operator()(const Trails& trails, u32 trail, int k, const TrailStep& step) const {
    if (step.continues == 0 || !(step.pdf > 0)) return;
    const float before = trails.step(trail, k + 1).before;
    float found = trails.totals[trail] - before;
    float beyond = 0;
    for (int j = k + 1; j < Trails::kSteps; ++j) {
      const TrailStep next = trails.step(trail, j);
      if (const FieldCell* cell =
              next.facing == TrailStep::kNoFacing ? nullptr : field.find(next.position, next.facing)) {
        found = next.before + next.emitted - before;
        beyond = next.throughput * (cell->direct + cell->indirect);
        break;
      }
      if (next.continues == 0) break;
    }
    const double square =
        (static_cast<double>(found) * found + kPathNoise * static_cast<double>(beyond) * beyond) * step.pdf /
        sqr(step.throughput);
    const float material_pdf = bits_float(static_cast<u32>(step.material_pdf) << 16);
    if (!(square > 0 && square < 1e300 && material_pdf > 0)) return;
    for_cells_at(field, sums, step, [&](CellSums& cell) {
      atomic_add(cell.squares[step.bin], square);
      atomic_add(cell.unguided, square / material_pdf);
    });
  }
};

/// Variance is least if a bin's odds are the root of its second moment (Rath and others 2020).
struct ShapeCell {
  const CellSums* sums;
  FieldCell* cells;

  LUCIDA_HD void operator()(std::size_t i) const {
    constexpr int kSide = kBinsASide;
    const CellSums& sum = sums[i];
    FieldCell& cell = cells[i];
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
            static_cast<std::int16_t>(total > 0 ? glm::min(running / total, 1.0F) * FieldCell::kWhole : 0);
        running +=
            glm::mix(root(x, y), (root(x - 1, y) + root(x + 1, y) + root(x, y - 1) + root(x, y + 1)) / 4,
                     kShareOfNeighbours);
      }
      cell.rows.at[y] = cell.bins[y].at[0];
    }
    // total^2 is the second moment of perfect guiding over that of none. Noise alone brings it a little
    // below 1.
    cell.trust = total > 0 ? kMostTrust * clamp01((0.9F - sqr(total)) / 0.3F) : 0;
  }
};

}  // namespace

LightField FieldBuilder::build(const Device& device, const Trails& trails, LightField grid) {
  const auto each_step = [&]<class Lesson>(const Lesson& lesson) {
    launch(device, trails.count, EachStep<Lesson>{trails, lesson});
  };
  visits_.reserve(device, LightField::kSlots + 1);
  slots_.reserve(device, LightField::kSlots);
  visits_.zero();
  each_step(CountVisits{grid, visits_.data()});

  launch(device, LightField::kSlots, NumberCells{visits_.data(), slots_.data()});
  const u32 cells = download(device, View<u32>{visits_.data() + LightField::kSlots, 1})[0];

  if (cells == 0) return {};

  sums_.reserve(device, std::bit_ceil(cells));
  cells_.reserve(device, std::bit_ceil(cells));
  sums_.zero();
  grid.slots = slots_.data();
  grid.cells = cells_.data();
  each_step(SumLight{grid, sums_.data()});
  launch(device, LightField::kSlots, MeanLight{visits_.data(), slots_.data(), sums_.data(), cells_.data()});
  each_step(SumDirections{grid, sums_.data()});
  launch(device, cells, ShapeCell{sums_.data(), cells_.data()});
  return grid;
}

}  // namespace lucida
