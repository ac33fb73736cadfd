#include "app/viewer/pages/variants_view.h"

#include <algorithm>

#include <imgui_internal.h>

#include "app/lab/source/copies.h"
#include "app/lab/source/listing.h"
#include "app/lab/source/variant_code.h"
#include "app/viewer/pages/variant_charts.h"
#include "app/viewer/pages/variant_table.h"
#include "app/viewer/widgets/gui.h"
#include "app/viewer/widgets/widgets.h"
#include "kernels/core/format.h"

namespace lucida::viewer {
namespace {

// In font heights.
constexpr float kLeastForTwoColumns = 50;
constexpr float kLeastSourceHeight = 22;

}  // namespace

void VariantsView::open(const lab::DemoInfo* demo) {
  demo_ = demo;
  measure_.reset();
  const std::span<const lab::VariantCode> codes = lab::variant_codes(demo_name(demo));
  const auto first_kernel = std::ranges::find(codes, false, &lab::VariantCode::on_cpu);
  select(first_kernel != codes.end() ? std::string(first_kernel->name) : "");
}

void VariantsView::select(const std::string& row) {
  const lab::Listing listing = lab::variant_listing(demo_name(demo_), row).value_or(lab::Listing());
  selected_ = listing.lines.empty() ? "" : row;
  compared_with_ = listing.compared_with;
  changes_.clear();
  std::string code;
  std::vector<int> numbers;
  for (const lab::Listing::Line& line : listing.lines) {
    code.append(numbers.empty() ? "" : "\n").append(line.text);
    numbers.push_back(line.number);
    if (line.changed) changes_.push_back({static_cast<int>(numbers.size()), LineMark::Kind::kChanged});
  }
  source_ = {};
  source_.set_text(std::move(code));
  source_.set_line_numbers(std::move(numbers));
  source_.set_wrapping(true);
  source_.go_to(1);
}

void VariantsView::draw_table(std::span<const VariantRow> rows, bool timing) {
  if (rows.empty()) return dim_paragraph(timing ? "Timing the first variant..." : "");
  if (const VariantRow* clicked = draw_variant_table(rows, selected_)) select(clicked->result->variant);
  for (const VariantRow& row : rows) {
    if (row.result->status == render::VariantResult::Status::kWrong && !row.own)
      paragraph(row.result->variant + ": " + row.result->note, kBadColor);
  }
  if (const std::string notice = recording_notice(rows); !notice.empty()) paragraph(notice, kRecordedColor);
}

void VariantsView::draw_chart(std::span<const VariantRow> rows) {
  if (!kMeasures[kTime].used_in(rows)) return;
  const MeasureIndex shown =
      measure_ && kMeasures[*measure_].used_in(rows) ? *measure_ : fairest_measure(rows);
  ImGui::Spacing();
  for (std::size_t i = 0; i < kMeasures.size(); ++i) {
    if (!kMeasures[i].used_in(rows)) continue;
    if (i > 0) ImGui::SameLine(0, em(0.8F));
    if (ImGui::GetContentRegionAvail().x < ImGui::CalcTextSize(kMeasures[i].name).x + em(2)) ImGui::NewLine();
    if (ImGui::RadioButton(kMeasures[i].name, i == shown)) measure_ = static_cast<MeasureIndex>(i);
  }
  draw_bars(rows, shown);
}

void VariantsView::draw_selection(std::span<const VariantRow> rows) {
  if (lab::task_of(demo_name(demo_), selected_)) {
    if (accent_button("Edit a copy")) copy_request_ = selected_;
    tooltip("Makes a .cu file of this variant, for you to change and to race against these rows.");
    ImGui::SameLine();
  }
  ImGui::AlignTextToFramePadding();
  text(selected_);
  const auto row =
      std::ranges::find(rows, selected_, [](const VariantRow& each) { return each.result->variant; });
  if (row == rows.end()) return;
  ImGui::SameLine();
  dim_paragraph(row->figures().note);
}

void VariantsView::draw_source(float height) {
  const float top = ImGui::GetCursorPosY();
  if (compared_with_.empty()) {
    dim_paragraph("The source that was compiled. Click a row to see its own.");
  } else {
    paragraph(formatted("Green lines differ from \"{}\".", compared_with_), kGoodColor);
  }
  source_.draw("source", {0, std::max(height - (ImGui::GetCursorPosY() - top), em(4))}, true, changes_);
}

/// The source stays in view while the page scrolls past the table and the chart.
void VariantsView::draw_side_by_side(std::span<const VariantRow> rows, bool timing) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  // Half each, until the source's longest lines fit.
  const float left = std::round(std::max({std::min(0.47F * width, em(42)), width - em(64), em(26)}));
  if (ImGui::BeginChild("figures", {left, 0}, ImGuiChildFlags_AutoResizeY)) {
    draw_table(rows, timing);
    draw_chart(rows);
  }
  ImGui::EndChild();

  const ImGuiWindow& page = *ImGui::GetCurrentWindow();
  const float least = em(kLeastSourceHeight);
  const float end = std::max(ImGui::GetItemRectMax().y, corner.y + least);
  const float top = std::max(corner.y, std::min(page.InnerRect.Min.y + em(0.5F), end - least));
  // Any more than fills the page at rest would make it longer with every scroll.
  const float seen = page.InnerRect.Max.y - page.WindowPadding.y;
  const float foot = std::max(top + least, std::min(seen, std::max(end, seen - page.Scroll.y)));
  ImGui::SetCursorScreenPos({corner.x + left + em(1), top});
  if (ImGui::BeginChild("listing", {0, foot - top})) {
    draw_selection(rows);
    draw_source(ImGui::GetContentRegionAvail().y);
  }
  ImGui::EndChild();
}

void VariantsView::draw(const EngineStatus& status, std::span<const render::VariantResult> own,
                        bool show_source) {
  if (status.demo != demo_) open(status.demo);
  const std::vector<VariantRow> rows = variant_rows(status, own);
  const bool timing = status.activity == Activity::kBenchmarking;
  show_source = show_source && !selected_.empty();
  if (show_source && ImGui::GetContentRegionAvail().x >= em(kLeastForTwoColumns))
    return draw_side_by_side(rows, timing);
  draw_table(rows, timing);
  if (!selected_.empty()) draw_selection(rows);
  if (show_source) draw_source(em(kLeastSourceHeight));
  draw_chart(rows);
}

}  // namespace lucida::viewer
