#include "app/ui/widgets.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace lucida {

void text(std::string_view line) {
  ImGui::TextUnformatted(line.empty() ? "" : line.data(), line.empty() ? nullptr : line.data() + line.size());
}

void paragraph(std::string_view words) {
  ImGui::PushTextWrapPos(0);
  text(words);
  ImGui::PopTextWrapPos();
}

void paragraph(std::string_view words, ImVec4 color) {
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  paragraph(words);
  ImGui::PopStyleColor();
}

void dim_paragraph(std::string_view words) {
  paragraph(words, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
}

void heading(std::string_view title) {
  ImGui::PushFont(nullptr, 1.45F * ImGui::GetStyle().FontSizeBase);
  text(title);
  ImGui::PopFont();
}

void tooltip(std::string_view words) {
  if (words.empty() || ImGui::IsItemActive() || !ImGui::BeginItemTooltip()) return;
  ImGui::PushTextWrapPos(em(24));
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

std::optional<std::size_t> choose(const char* id, std::string_view current,
                                  std::span<const std::string> items) {
  // ImGui cuts its own labels at "##", so the names are drawn over unlabelled widgets.
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 padding = ImGui::GetStyle().FramePadding;
  const ImVec4 clip(corner.x, corner.y, corner.x + ImGui::CalcItemWidth() - ImGui::GetFrameHeight(),
                    corner.y + ImGui::GetFrameHeight());
  ImDrawList* canvas = ImGui::GetWindowDrawList();
  const bool open = ImGui::BeginCombo(id, nullptr, ImGuiComboFlags_HeightLarge);
  canvas->AddText(nullptr, 0, {corner.x + padding.x, corner.y + padding.y}, ImGui::GetColorU32(ImGuiCol_Text),
                  current.data(), current.data() + current.size(), 0, &clip);
  if (!open) return std::nullopt;
  std::optional<std::size_t> picked;
  for (std::size_t i = 0; i < items.size(); ++i) {
    ImGui::PushID(static_cast<int>(i));
    const float left = ImGui::GetCursorPosX();
    if (ImGui::Selectable("##item", items[i] == current)) picked = i;
    ImGui::SameLine(left);
    text(items[i]);
    ImGui::PopID();
  }
  ImGui::EndCombo();
  return picked;
}

Facts::Facts(const char* id)
    : visible_(ImGui::BeginTable(id, 2, ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingStretchSame)) {}

Facts::~Facts() {
  if (visible_) ImGui::EndTable();
}

void Facts::row(std::string_view label, std::string_view value) const {
  if (!visible_) return;
  ImGui::TableNextColumn();
  dim_paragraph(label);
  ImGui::TableNextColumn();
  paragraph(value);
}

std::string with_commas(unsigned long long count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string rounded(double value) {
  if (!std::isfinite(value) || value <= 0) return std::format("{}", value);
  if (value >= 999.5 && value < 1e18) return with_commas(std::llround(value));
  return std::format("{:.{}f}", value, std::clamp(2 - static_cast<int>(std::floor(std::log10(value))), 0, 6));
}

}  // namespace lucida
