// A demo's rows and the user's, in the order and on the scales that the table, the chart and the timings show
// them.
#pragma once

#include <array>
#include <span>

#include "app/viewer/engine/job.h"

namespace lucida::viewer {

struct VariantRow {
  const render::VariantResult* result;
  /// A kernel of the user's.
  bool own = false;
  /// From before the last edit.
  bool stale = false;

  /// Its own or, if it was skipped, any that were recorded.
  const render::VariantResult& figures() const { return result->recorded ? result->recorded->row : *result; }
};

/// Those of one problem stand together, with the user's last. They point into the arguments.
std::vector<VariantRow> variant_rows(const EngineStatus& status, std::span<const render::VariantResult> own);
/// Says where the recorded figures among them come from; empty if there are none.
std::string recording_notice(std::span<const VariantRow> rows);

/// A column of the table, and a choice for the chart.
struct Measure {
  const char* name;
  const char* unit;
  std::optional<double> (*read)(const render::VariantResult&);
  bool whole = false;

  bool used_in(std::span<const VariantRow> rows) const;
  /// With its unit; empty if the row has none.
  std::string text(const VariantRow& row) const;
};

enum MeasureIndex { kTime, kBandwidth, kRayRate, kOfLimit, kRegisters, kOccupancy };
extern const std::array<Measure, 6> kMeasures;

/// Bandwidth where there is any, since a row that moves less is not therefore faster. Else time.
MeasureIndex fairest_measure(std::span<const VariantRow> rows);

/// The bars of one problem, on a scale of their own.
struct BarGroup {
  std::string problem;
  std::vector<VariantRow> rows;
  /// The scale's end. Times far beyond the rest pass it, and so does a limit that nothing comes near.
  double top = 0;
  /// The copy's figure, and whether that was recorded.
  std::optional<double> limit;
  bool limit_recorded = false;
};

std::vector<BarGroup> bar_groups(std::span<const VariantRow> rows, MeasureIndex measure);

}  // namespace lucida::viewer
