#include "app/viewer/pages/variant_table.h"

#include <algorithm>
#include <functional>

#include "app/viewer/pages/variant_charts.h"
#include "app/viewer/widgets/gui.h"
#include "app/viewer/widgets/widgets.h"
#include "kernels/core/format.h"

namespace lucida::viewer {
namespace {

using Status = render::VariantResult::Status;

struct TableColumn {
  std::string_view name;
  /// Those of lower rank are the last to be left out.
  int rank;
  std::function<std::string(const VariantRow&)> cell;
  float width = 0;
};

std::string check_of(const VariantRow& row) {
  if (row.result->recorded) return "recorded";
  if (row.result->status == Status::kSkipped) return "skipped";
  return row.result->status == Status::kOk ? "ok" : "wrong";
}

std::string answer_of(const VariantRow& row) {
  if (const auto* whole = std::get_if<u64>(&row.result->value)) return std::to_string(*whole);
  if (const auto* number = std::get_if<double>(&row.result->value)) return formatted("{}", *number);
  return "";
}

std::vector<TableColumn> all_columns(std::span<const VariantRow> rows) {
  std::vector<TableColumn> columns = {
      {"Variant", 0, [](const VariantRow& row) { return row.result->variant; }},
      {"Device", 4, [](const VariantRow& row) { return row.result->recorded ? "" : row.result->device; }},
      {"Check", 0, check_of}};
  for (int i = 0; std::cmp_less(i, kMeasures.size()); ++i) {
    if (!kMeasures[i].used_in(rows)) continue;
    columns.push_back({kMeasures[i].name, i <= kOfLimit ? i : i + 1,
                       [i](const VariantRow& row) { return kMeasures[i].text(row); }});
  }
  columns.push_back({"Note", 7, [](const VariantRow& row) { return row.figures().note; }});
  return columns;
}

std::vector<TableColumn> fitting_columns(std::span<const VariantRow> rows, float room) {
  std::vector<TableColumn> columns = all_columns(rows);
  const float padding = 2 * ImGui::GetStyle().CellPadding.x;
  for (TableColumn& column : columns) {
    column.width = ImGui::CalcTextSize(column.name.data()).x;
    for (const VariantRow& row : rows)
      column.width = std::max(column.width, ImGui::CalcTextSize(column.cell(row).c_str()).x);
    column.width = std::min(column.width + 1, em(column.name == "Note" ? 9 : 12));
    room -= column.width + padding;
  }
  while (room < 0) {
    const auto least_needed = std::ranges::max_element(columns, {}, &TableColumn::rank);
    if (least_needed->rank == 0) break;
    room += least_needed->width + padding;
    columns.erase(least_needed);
  }
  (columns.back().name == "Note" ? columns.back() : columns.front()).width += room;
  return columns;
}

std::string summary_of(const VariantRow& row, std::span<const VariantRow> rows) {
  std::string summary;
  for (const TableColumn& column : all_columns(rows)) {
    if (const std::string cell = column.cell(row); !cell.empty())
      summary += formatted("{}: {}\n", column.name, cell);
  }
  if (const std::string answer = answer_of(row); !answer.empty()) summary += "Answer: " + answer;
  return row.result->recorded ? summary + row.result->recorded->caption() : summary;
}

ImVec4 ink_of(const VariantRow& row, std::string_view column) {
  const Status status = row.result->status;
  if (column == "Check" && status != Status::kSkipped) return status == Status::kOk ? kGoodColor : kBadColor;
  const ImVec4 dim = ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled);
  if (column == "Note") return dim;
  return color_of(row, column == "Check" ? dim : ImGui::GetStyleColorVec4(ImGuiCol_Text));
}

}  // namespace

const VariantRow* draw_variant_table(std::span<const VariantRow> rows, std::string_view selected) {
  const VariantRow* clicked = nullptr;
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {std::round(em(0.5F)), std::round(em(0.22F))});
  ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 2 * ImGui::GetStyle().CellPadding.y);
  ImGui::PushStyleColor(ImGuiCol_Header, ImGui::GetColorU32(ImGuiCol_CheckMark, 0.22F));
  const std::vector<TableColumn> columns = fitting_columns(rows, ImGui::GetContentRegionAvail().x);
  if (ImGui::BeginTable("variants", static_cast<int>(columns.size()),
                        ImGuiTableFlags_RowBg | ImGuiTableFlags_PadOuterX)) {
    for (const TableColumn& column : columns)
      ImGui::TableSetupColumn(column.name.data(), ImGuiTableColumnFlags_WidthFixed,
                              std::max(column.width, em(2)));
    ImGui::TableHeadersRow();
    for (const VariantRow& row : rows) {
      ImGui::TableNextRow();
      if (row.own)
        ImGui::TableSetBgColor(ImGuiTableBgTarget_RowBg1,
                               ImGui::GetColorU32(ImGui::GetColorU32(kOwnColor), 0.14F));
      ImGui::PushID(static_cast<int>(&row - rows.data()));
      ImGui::PushStyleVar(ImGuiStyleVar_Alpha, row.stale ? 0.45F : 1);
      for (const TableColumn& column : columns) {
        ImGui::TableNextColumn();
        if (&column == columns.data()) {
          const bool chosen = !row.own && row.result->variant == selected;
          if (ImGui::Selectable("##row", chosen, ImGuiSelectableFlags_SpanAllColumns) && !row.own)
            clicked = &row;
          // Not over the name, where it would cover the source that a click there shows.
          const bool past_name = ImGui::GetMousePos().x > ImGui::GetCursorScreenPos().x + column.width;
          if (past_name && ImGui::IsItemHovered(ImGuiHoveredFlags_DelayNormal | ImGuiHoveredFlags_Stationary))
            tooltip(summary_of(row, rows));
          ImGui::SameLine(0, 0);
        }
        one_line(column.cell(row), ink_of(row, column.name));
      }
      ImGui::PopStyleVar();
      ImGui::PopID();
    }
    ImGui::EndTable();
  }
  ImGui::PopStyleColor();
  ImGui::PopStyleVar(2);
  return clicked;
}

}  // namespace lucida::viewer
