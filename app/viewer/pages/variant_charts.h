// Bars that compare a demo's variants, and strips that show how each one's runs spread.
#pragma once

#include <imgui.h>

#include "app/viewer/pages/variant_rows.h"

namespace lucida::viewer {

/// For figures that another machine measured, and for the user's kernels.
constexpr ImVec4 kRecordedColor(0.5F, 0.68F, 0.93F, 1);
constexpr ImVec4 kOwnColor(0.8F, 0.62F, 0.98F, 1);

/// One of those two, or else `usual`.
ImVec4 color_of(const VariantRow& row, ImVec4 usual);

void draw_bars(std::span<const VariantRow> rows, MeasureIndex measure);
/// Each row's time, runs and launch.
void draw_runs(std::span<const VariantRow> rows);

}  // namespace lucida::viewer
