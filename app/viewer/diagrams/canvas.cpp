#include "app/viewer/diagrams/canvas.h"

#include <algorithm>

namespace lucida::viewer::diagrams {

ImU32 group_color(std::size_t group) {
  static constexpr ImU32 kColors[] = {IM_COL32(56, 112, 178, 255), IM_COL32(184, 118, 44, 255),
                                      IM_COL32(52, 138, 98, 255),  IM_COL32(136, 92, 176, 255),
                                      IM_COL32(40, 136, 152, 255), IM_COL32(176, 84, 126, 255),
                                      IM_COL32(128, 132, 50, 255), IM_COL32(98, 104, 190, 255)};
  return kColors[group % std::size(kColors)];
}

Canvas::Canvas(float height)
    : list_(ImGui::GetWindowDrawList()),
      origin_(ImGui::GetCursorScreenPos()),
      em_(ImGui::GetFontSize()),
      width_(std::clamp(ImGui::GetContentRegionAvail().x / em_, 12.0F, 64.0F)) {
  ImGui::Dummy({width_ * em_, height * em_});
}

void Canvas::cell(vec2 corner, vec2 size, ImU32 color, const std::string& label) const {
  const ImVec2 min = place(corner);
  const ImVec2 max = place(corner + size - glm::min(size / 6.0F, 0.12F));
  list_->AddRectFilled(min, max, color, 0.15F * em_);
  if (!label.empty()) {
    const float natural = ImGui::CalcTextSize(label.c_str()).x;
    const float font = std::floor(em_ * std::min(1.0F, 0.92F * (max.x - min.x) / natural));
    const ImVec2 at((min.x + max.x - natural * font / em_) / 2, (min.y + max.y - font) / 2);
    if (font >= em_ / 2) list_->AddText(nullptr, font, at, IM_COL32(240, 242, 246, 255), label.c_str());
  }
}

void Canvas::label(vec2 corner, const std::string& text) const {
  list_->AddText(place(corner), ImGui::GetColorU32(ImGuiCol_TextDisabled), text.c_str());
}

void Canvas::line(vec2 from, vec2 to, ImU32 color) const {
  list_->AddLine(place(from), place(to), color, 0.1F * em_);
}

void Canvas::disc(vec2 centre, float radius, ImU32 color) const {
  list_->AddCircleFilled(place(centre), radius * em_, color);
}

int& remembered(const char* name, int first_value) {
  return *ImGui::GetStateStorage()->GetIntRef(ImGui::GetID(name), first_value);
}

int pick(const char* name, std::initializer_list<const char*> choices) {
  int chosen = remembered(name, 0);
  const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
  int index = 0;
  for (const char* choice : choices) {
    const float needed = ImGui::CalcTextSize(choice).x + 2 * ImGui::GetFrameHeight();
    if (index > 0 && ImGui::GetItemRectMax().x + needed < right) ImGui::SameLine();
    ImGui::RadioButton(choice, &chosen, index++);
  }
  return remembered(name, 0) = chosen;
}

}  // namespace lucida::viewer::diagrams
