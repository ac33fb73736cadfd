#include "app/viewer/widgets/widgets.h"

#include <algorithm>
#include <cmath>

#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include "app/viewer/widgets/fonts.h"
#include "app/viewer/widgets/gui.h"
#include "kernels/core/format.h"

namespace lucida::viewer {
namespace {

float width_of(std::string_view line) {
  return line.empty() ? 0 : ImGui::CalcTextSize(line.data(), line.data() + line.size()).x;
}

void draw_fitted(std::string_view line, ImVec2 corner, float right) {
  if (line.empty()) return;
  want_glyphs(line);
  ImGui::RenderTextEllipsis(ImGui::GetWindowDrawList(), corner,
                            {right, corner.y + ImGui::GetTextLineHeight()}, right, line.data(),
                            line.data() + line.size(), nullptr);
}

}  // namespace

void begin_card(const char* name, const Region& area, float edge, float width) {
  const float margin = em(0.8F);
  const ImVec2 size = area.size();
  width = std::min(width, size.x - 2 * margin);
  ImGui::SetNextWindowPos({area.min.x + size.x / 2, area.min.y + margin + edge * (size.y - 2 * margin)},
                          ImGuiCond_Always, {0.5F, edge});
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, 0.7F * size.y});
  ImGui::SetNextWindowBgAlpha(0.95F);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.4F));
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing |
                   ImGuiWindowFlags_AlwaysAutoResize);
  ImGui::PopStyleVar();
}

void text(std::string_view line) {
  want_glyphs(line);
  ImGui::TextUnformatted(line.empty() ? "" : line.data(), line.empty() ? nullptr : line.data() + line.size());
}

void one_line(std::string_view line) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size(ImGui::GetContentRegionAvail().x, ImGui::GetTextLineHeight());
  ImGui::Dummy(size);
  draw_fitted(line, corner, corner.x + size.x);
}

void one_line(std::string_view line, ImVec4 color) {
  ImGui::PushStyleColor(ImGuiCol_Text, color);
  one_line(line);
  ImGui::PopStyleColor();
}

void text_at_right(std::string_view line) {
  const float width = width_of(line);
  ImGui::SameLine();
  const float room = ImGui::GetContentRegionAvail().x;
  if (room < width) return ImGui::NewLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + room - width);
  ImGui::TextDisabled("%.*s", static_cast<int>(line.size()), line.data());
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
  if (words.empty() || ImGui::IsItemActive() || ImGui::GetIO().WantTextInput || !ImGui::BeginItemTooltip())
    return;
  ImGui::PushTextWrapPos(em(24));
  text(words);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

bool section(const char* title, bool open_at_first) {
  return ImGui::CollapsingHeader(title, open_at_first ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

bool accent_button(const char* label, ImVec2 size) {
  ImGui::PushStyleColor(ImGuiCol_Text, kBackdropColor);
  ImGui::PushStyleColor(ImGuiCol_Button, kAccentColor);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, {1.0F, 0.77F, 0.42F, 1});
  ImGui::PushStyleColor(ImGuiCol_ButtonActive, {0.85F, 0.6F, 0.22F, 1});
  const bool pressed = ImGui::Button(label, size);
  ImGui::PopStyleColor(4);
  return pressed;
}

bool text_box(const char* id, std::string& value, const char* hint, ImGuiInputTextFlags flags) {
  want_glyphs(value);
  return ImGui::InputTextWithHint(id, hint, &value, flags | ImGuiInputTextFlags_ElideLeft);
}

bool list_item(std::string_view name, bool selected, float indent, std::string_view detail) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  // A menu is as wide as its items; elsewhere the items are as wide as the window.
  const bool in_menu = (ImGui::GetCurrentWindow()->Flags & ImGuiWindowFlags_AlwaysAutoResize) != 0;
  const float width = std::max(ImGui::GetContentRegionAvail().x, in_menu ? std::ceil(width_of(name)) : 1);
  const bool picked = ImGui::Selectable("##item", selected, 0, {width, 0});
  const float split = corner.x + width - width_of(detail);
  draw_fitted(name, {corner.x + indent, corner.y}, detail.empty() ? split + 1 : split - em(0.5F));
  ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
  draw_fitted(detail, {split, corner.y}, corner.x + width + 1);
  ImGui::PopStyleColor();
  return picked;
}

ButtonRow::ButtonRow(std::size_t columns, float height) : columns_(columns) {
  const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
  size_ = {(ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(columns) - gap, height};
}

bool ButtonRow::button(const char* label, bool chosen, std::string_view help) {
  if (drawn_++ % columns_ != 0) ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
  ImGui::PushStyleVar(ImGuiStyleVar_FrameBorderSize, chosen ? std::max(em(0.07F), 1.0F) : 0);
  ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, 0);
  ImGui::PushStyleColor(ImGuiCol_Border, kAccentColor);
  const bool pressed = ImGui::Button(label, size_);
  ImGui::PopStyleColor();
  ImGui::PopStyleVar(2);
  tooltip(help);
  return pressed;
}

Form::Form(const char* id) : visible_(ImGui::BeginTable(id, 3)) {
  if (!visible_) return;
  ImGui::TableSetupColumn("label", ImGuiTableColumnFlags_WidthFixed, em(8.2F));
  ImGui::TableSetupColumn("value", ImGuiTableColumnFlags_WidthStretch);
  ImGui::TableSetupColumn("reset", ImGuiTableColumnFlags_WidthFixed, em(1));
}

Form::~Form() {
  if (visible_) ImGui::EndTable();
}

void form_label(std::string_view label, std::string_view help) {
  ImGui::TableNextRow();
  ImGui::TableNextColumn();
  ImGui::AlignTextToFramePadding();
  paragraph(label);
  tooltip(help);
  ImGui::TableNextColumn();
  ImGui::SetNextItemWidth(-FLT_MIN);
}

/// An arrow that turns back, drawn by hand because not every font has one.
bool reset_button(std::string_view help) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const bool pressed = ImGui::InvisibleButton("reset", {em(1), ImGui::GetFrameHeight()});
  const ImU32 color = ImGui::GetColorU32(ImGui::IsItemHovered() ? ImGuiCol_CheckMark : ImGuiCol_TextDisabled);
  const ImVec2 centre(corner.x + em(0.5F), corner.y + ImGui::GetFrameHeight() / 2);
  const float r = em(0.33F);
  ImDrawList* canvas = ImGui::GetWindowDrawList();
  canvas->PathArcTo(centre, r, -kPi / 2, kPi);
  canvas->PathStroke(color, 0, em(0.1F));
  canvas->AddTriangleFilled({centre.x - 0.9F * r, centre.y - r}, {centre.x + 0.1F * r, centre.y - 1.65F * r},
                            {centre.x + 0.1F * r, centre.y - 0.35F * r}, color);
  tooltip(help);
  return pressed;
}

std::optional<std::size_t> choose(const char* id, std::string_view current,
                                  std::span<const std::string> items) {
  want_glyphs(current);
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
  ImGuiListClipper clipper;
  for (clipper.Begin(static_cast<int>(items.size())); clipper.Step();) {
    for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
      ImGui::PushID(i);
      const float left = ImGui::GetCursorPosX();
      if (ImGui::Selectable("##item", items[i] == current)) picked = i;
      ImGui::SameLine(left);
      text(std::string_view(items[i]).substr(0, items[i].find('\n')));
      ImGui::PopID();
    }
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

std::string rounded(double value) {
  if (!std::isfinite(value) || value <= 0) return formatted("{}", value);
  if (value >= 999.5 && value < 1e18) return with_commas(std::llround(value));
  return formatted("{:.{}f}", value, std::clamp(2 - static_cast<int>(std::floor(std::log10(value))), 0, 6));
}

}  // namespace lucida::viewer
