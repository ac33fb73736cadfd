#include "app/viewer/pages/variants_view.h"

#include <algorithm>
#include <array>
#include <numeric>

#include <implot.h>

#include "app/viewer/widgets/gui.h"
#include "app/viewer/widgets/widgets.h"
#include "kernels/core/format.h"

namespace lucida::viewer {
namespace {

using Reading = std::optional<double>;

/// A column of the table, and a choice for the chart.
struct Measure {
  const char* name;
  const char* unit;
  Reading (*read)(const render::VariantResult&);
  bool whole = false;
};

Reading percent(Reading share) { return share ? Reading(100 * *share) : std::nullopt; }

constexpr std::array kMeasures = {
    Measure{"Time", " ms", [](const render::VariantResult& r) { return r.median_ms; }},
    Measure{"Bandwidth", " GB/s", [](const render::VariantResult& r) { return r.gb_per_s; }},
    Measure{"Rays", " M/s", [](const render::VariantResult& r) { return r.mrays_per_s; }},
    Measure{"Of limit", "%", [](const render::VariantResult& r) { return percent(r.share_of_limit); }, true},
    Measure{"Registers", "", [](const render::VariantResult& r) { return Reading(r.registers); }, true},
    Measure{"Occupancy", "%", [](const render::VariantResult& r) { return percent(r.occupancy); }, true},
};

std::string reading_text(const Measure& measure, double value) {
  return (measure.whole ? formatted("{:.0f}", value) : rounded(value)) + measure.unit;
}

bool is_used(const Measure& measure, const std::vector<render::VariantResult>& results) {
  return std::ranges::any_of(
      results, [&](const render::VariantResult& result) { return measure.read(result).has_value(); });
}

void draw_check(const render::VariantResult& result) {
  if (result.status == render::VariantResult::Status::kOk) ImGui::TextColored(kGoodColor, "ok");
  if (result.status == render::VariantResult::Status::kWrong) ImGui::TextColored(kBadColor, "wrong");
  if (result.status == render::VariantResult::Status::kSkipped) ImGui::TextDisabled("skipped");
  if (const auto* whole = std::get_if<u64>(&result.value)) tooltip(formatted("Answer: {}", *whole));
  if (const auto* number = std::get_if<double>(&result.value)) tooltip(formatted("Answer: {}", *number));
}

void draw_row(const render::VariantResult& result, std::span<const Measure* const> measures) {
  ImGui::TableNextColumn();
  text(result.variant);
  ImGui::TableNextColumn();
  text(result.device);
  ImGui::TableNextColumn();
  draw_check(result);
  for (const Measure* measure : measures) {
    ImGui::TableNextColumn();
    if (const Reading value = measure->read(result)) text(reading_text(*measure, *value));
  }
  ImGui::TableNextColumn();
  ImGui::TextDisabled("%s", result.note.c_str());
  tooltip(result.note);
}

void draw_table(const EngineStatus& status) {
  std::vector<const Measure*> measures;
  for (const Measure& measure : kMeasures) {
    if (is_used(measure, status.results)) measures.push_back(&measure);
  }
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {em(0.6F), em(0.22F)});
  if (ImGui::BeginTable("variants", static_cast<int>(measures.size()) + 4,
                        ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingFixedFit | ImGuiTableFlags_PadOuterX)) {
    for (const char* name : {"Variant", "Device", "Check"}) ImGui::TableSetupColumn(name);
    for (const Measure* measure : measures) ImGui::TableSetupColumn(measure->name);
    ImGui::TableSetupColumn("Note", ImGuiTableColumnFlags_WidthStretch);
    ImGui::TableHeadersRow();
    for (std::size_t i = 0; i < status.results.size(); ++i) {
      ImGui::PushStyleVar(ImGuiStyleVar_Alpha, i < status.fresh_results ? 1.0F : 0.45F);
      draw_row(status.results[i], measures);
      ImGui::PopStyleVar();
    }
    ImGui::EndTable();
  }
  ImGui::PopStyleVar();
}

void draw_bars(const EngineStatus& status, const Measure& measure) {
  std::vector<const char*> names;
  std::vector<double> values;
  std::vector<bool> trusted;
  for (std::size_t i = 0; i < status.results.size(); ++i) {
    const render::VariantResult& result = status.results[i];
    const Reading value = measure.read(result);
    if (!value) continue;
    names.push_back(result.variant.c_str());
    values.push_back(*value);
    trusted.push_back(i < status.fresh_results && result.status == render::VariantResult::Status::kOk);
  }
  const int count = static_cast<int>(values.size());
  if (!ImPlot::BeginPlot("##bars", {-1, em(1.7F * static_cast<float>(count) + 2.5F)},
                         ImPlotFlags_CanvasOnly | ImPlotFlags_NoInputs)) {
    return;
  }
  ImPlot::SetupAxes(nullptr, nullptr, 0,
                    ImPlotAxisFlags_Invert | ImPlotAxisFlags_NoGridLines | ImPlotAxisFlags_NoTickMarks);
  ImPlot::SetupAxesLimits(0, 1.2 * std::max(std::ranges::max(values), 1e-9), -0.6, count - 0.4,
                          ImPlotCond_Always);
  std::vector<double> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  ImPlot::SetupAxisTicks(ImAxis_Y1, rows.data(), count, names.data());
  for (int i = 0; i < count; ++i) {
    ImPlot::SetNextFillStyle(kAccentColor, trusted[i] ? 0.85F : 0.3F);
    ImPlot::SetNextLineStyle({0, 0, 0, 0});
    ImPlot::PlotBars("##bar", &values[i], &rows[i], 1, 0.66, ImPlotBarsFlags_Horizontal);
    const std::string label = reading_text(measure, values[i]);
    ImPlot::PlotText(label.c_str(), values[i], rows[i],
                     {ImGui::CalcTextSize(label.c_str()).x / 2 + em(0.4F), 0});
  }
  ImPlot::EndPlot();
}

}  // namespace

void VariantsView::draw_chart(const EngineStatus& status) {
  if (!is_used(kMeasures[measure_], status.results)) measure_ = 0;
  if (!is_used(kMeasures[measure_], status.results)) return;
  for (std::size_t i = 0; i < kMeasures.size(); ++i) {
    if (!is_used(kMeasures[i], status.results)) continue;
    if (ImGui::RadioButton(kMeasures[i].name, i == measure_)) measure_ = i;
    ImGui::SameLine(0, em(1));
  }
  ImGui::NewLine();
  draw_bars(status, kMeasures[measure_]);
}

void VariantsView::draw(const EngineStatus& status) {
  if (status.results.empty()) {
    if (status.activity == Activity::kBenchmarking) dim_paragraph("Timing the first variant...");
    return;
  }
  draw_table(status);
  ImGui::Spacing();
  draw_chart(status);
}

}  // namespace lucida::viewer
