#include "app/viewer/pages/variant_charts.h"

#include <algorithm>
#include <cmath>

#include "app/viewer/widgets/gui.h"
#include "app/viewer/widgets/widgets.h"
#include "kernels/core/format.h"

namespace lucida::viewer {
namespace {

/// A strip reaches this share of the median to either side.
constexpr double kStripReach = 0.1;

ImU32 faded(ImVec4 color, float alpha) { return ImGui::GetColorU32({color.x, color.y, color.z, alpha}); }

/// Where a chart's columns lie on the screen: names, then bars, then figures.
struct BarColumns {
  float names, bars, figures;
};

void draw_bar(const VariantRow& row, const Measure& measure, double top, const BarColumns& x) {
  const float y = ImGui::GetCursorScreenPos().y;
  const float foot = y + ImGui::GetTextLineHeight();
  const ImVec4 ink = color_of(row, ImGui::GetStyleColorVec4(ImGuiCol_Text));
  ImGui::PushClipRect({x.names, y - em(1)}, {x.bars - em(0.4F), foot + em(1)}, true);
  ImGui::PushStyleColor(ImGuiCol_Text, ink);
  text(row.result->variant);
  ImGui::PopStyleColor();
  ImGui::PopClipRect();

  const double value = *measure.read(row.figures());
  const float share = top > 0 ? static_cast<float>(std::min(value / top, 1.0)) : 0;
  const float end = x.bars + std::max(share * (x.figures - x.bars), 1.0F);
  const bool wrong = row.result->status == render::VariantResult::Status::kWrong;
  ImDrawList* canvas = ImGui::GetWindowDrawList();
  canvas->AddRectFilled({x.bars, y}, {x.figures, foot}, ImGui::GetColorU32(ImGuiCol_FrameBg, 0.5F));
  canvas->AddRectFilled(
      {x.bars, y}, {end, foot},
      faded(wrong ? kBadColor : color_of(row, kAccentColor), row.stale || wrong ? 0.3F : 0.85F));
  if (value > top) {
    for (const float cut : {end - em(1.4F), end - em(0.9F)})
      canvas->AddLine({cut, foot + 1}, {cut + em(0.4F), y - 2}, faded(kBackdropColor, 1), em(0.2F));
  }
  canvas->AddText({x.figures + em(0.5F), y}, faded(ink, 1), measure.text(row).c_str());
}

void draw_group(const BarGroup& group, MeasureIndex measure, const BarColumns& x) {
  if (!group.problem.empty()) dim_paragraph(group.problem);
  const float top = ImGui::GetCursorScreenPos().y - em(0.2F);
  for (const VariantRow& row : group.rows) draw_bar(row, kMeasures[measure], group.top, x);
  if (!group.limit) return;
  const bool on_scale = *group.limit <= group.top;
  const std::string label =
      formatted("{}: {}{}{}", group.limit_recorded ? "Recorded limit" : "Limit", rounded(*group.limit),
                kMeasures[measure].unit, on_scale ? "" : ", off the scale");
  const float at =
      x.bars + static_cast<float>(std::min(*group.limit / group.top, 1.0)) * (x.figures - x.bars);
  const float y = ImGui::GetCursorScreenPos().y;
  ImDrawList* canvas = ImGui::GetWindowDrawList();
  if (on_scale)
    canvas->AddLine({at - 1, top}, {at - 1, y + em(1)}, ImGui::GetColorU32(ImGuiCol_Text), em(0.1F));
  ImGui::SetCursorScreenPos({std::max(at - ImGui::CalcTextSize(label.c_str()).x - em(0.5F), x.names), y});
  ImGui::TextDisabled("%s", label.c_str());
}

void draw_strip(const VariantRow& row) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(ImGui::GetContentRegionAvail().x, em(0.7F));
  ImGui::Dummy(size);
  ImDrawList* canvas = ImGui::GetWindowDrawList();
  const ImVec2 middle(corner.x + size.x / 2, corner.y + size.y / 2);
  canvas->AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, ImGui::GetColorU32(ImGuiCol_FrameBg),
                        size.y);
  canvas->AddLine({middle.x, corner.y}, {middle.x, corner.y + size.y},
                  ImGui::GetColorU32(ImGuiCol_TextDisabled));
  for (const double ms : row.figures().runs_ms) {
    const double away = std::clamp((ms / *row.figures().median_ms - 1) / kStripReach, -1.0, 1.0);
    canvas->AddCircleFilled({middle.x + static_cast<float>(away) * (size.x - size.y) / 2, middle.y},
                            em(0.22F), faded(color_of(row, kAccentColor), 0.7F));
  }
}

std::string runs_and_launch(const render::VariantResult& figures) {
  std::string words;
  if (figures.runs_ms.size() > 1) {
    const auto [least, most] = std::ranges::minmax(figures.runs_ms);
    words = formatted("{} runs, from {} to {} ms\n", figures.runs_ms.size(), rounded(least), rounded(most));
  }
  if (const auto& launch = figures.launch) {
    words += formatted("{} of {}", counted(launch->blocks, "block"), counted(launch->block, "thread"));
    if (figures.registers) words += ", " + counted(*figures.registers, "register");
    if (launch->shared_bytes > 0)
      words += formatted(", {} dynamic shared bytes", with_commas(launch->shared_bytes));
  }
  if (words.ends_with('\n')) words.pop_back();
  return words;
}

}  // namespace

ImVec4 color_of(const VariantRow& row, ImVec4 usual) {
  if (row.result->recorded) return kRecordedColor;
  return row.own ? kOwnColor : usual;
}

void draw_bars(std::span<const VariantRow> rows, MeasureIndex measure) {
  const float left = ImGui::GetCursorScreenPos().x;
  const float width = ImGui::GetContentRegionAvail().x;
  float names = 0;
  float figures = 0;
  for (const VariantRow& row : rows) {
    names = std::max(names, ImGui::CalcTextSize(row.result->variant.c_str()).x);
    figures = std::max(figures, ImGui::CalcTextSize(kMeasures[measure].text(row).c_str()).x);
  }
  const BarColumns columns{left, left + std::min(names + em(0.8F), 0.4F * width),
                           left + width - figures - em(0.6F)};
  for (const BarGroup& group : bar_groups(rows, measure)) {
    draw_group(group, measure, columns);
    ImGui::Spacing();
  }
}

void draw_runs(std::span<const VariantRow> rows) {
  if (const std::string notice = recording_notice(rows); !notice.empty()) paragraph(notice, kRecordedColor);
  dim_paragraph(formatted("Each dot is a run. A strip reaches {:.0f}% to either side of the median.",
                          100 * kStripReach));
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.2F));
  for (const VariantRow& row : rows) {
    if (!row.figures().median_ms) continue;
    ImGui::Dummy({0, em(0.3F)});
    ImGui::PushStyleVar(ImGuiStyleVar_Alpha, row.stale ? 0.45F : 1);
    const ImVec4 ink = color_of(row, ImGui::GetStyleColorVec4(ImGuiCol_Text));
    ImGui::PushStyleColor(ImGuiCol_Text, ink);
    ImGui::PushStyleColor(ImGuiCol_TextDisabled, ink);
    text(row.result->variant);
    const bool wrong = row.result->status == render::VariantResult::Status::kWrong;
    text_at_right((wrong                  ? "wrong, "
                   : row.result->recorded ? "recorded, "
                                          : "") +
                  kMeasures[kTime].text(row));
    ImGui::PopStyleColor(2);
    if (row.figures().runs_ms.size() > 1) draw_strip(row);
    if (const std::string words = runs_and_launch(row.figures()); !words.empty()) dim_paragraph(words);
    ImGui::PopStyleVar();
  }
  ImGui::PopStyleVar();
  ImGui::Spacing();
}

}  // namespace lucida::viewer
