#include "app/viewer/widgets/dialog.h"

#include <algorithm>

#include "app/viewer/widgets/widgets.h"

namespace lucida::viewer {

void draw_dialog(float width, const std::function<void()>& contents, bool aside) {
  constexpr const char* kName = "dialog";
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float fitted = std::min(em(width), screen.x);
  if (contents && !ImGui::IsPopupOpen(kName)) ImGui::OpenPopup(kName);
  if (!ImGui::IsPopupOpen(kName)) return;
  const float left = aside ? std::min(em(0.8F), (screen.x - fitted) / 2) : (screen.x - fitted) / 2;
  ImGui::SetNextWindowPos({left, screen.y / 2}, ImGuiCond_Always, {0, 0.5F});
  ImGui::SetNextWindowSizeConstraints({fitted, 0}, {fitted, screen.y});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.45F));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(1.1F), em(0.9F)});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
  const bool open = ImGui::BeginPopupModal(
      kName, nullptr,
      ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize);
  ImGui::PopStyleVar(3);
  if (!open) return;
  if (contents) {
    contents();
  } else {
    ImGui::CloseCurrentPopup();
  }
  ImGui::EndPopup();
}

std::optional<int> dialog_buttons(std::span<const char* const> labels, bool usual) {
  const auto count = static_cast<int>(labels.size());
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  const float room = ImGui::GetContentRegionAvail().x + gap;
  const float width = std::min(em(7.5F), room / static_cast<float>(count) - gap);
  ImGui::Spacing();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + room - static_cast<float>(count) * (width + gap));
  std::optional<int> pressed;
  for (int i = 0; i < count; ++i) {
    if (i > 0) ImGui::SameLine();
    if (i == 0 && usual ? accent_button(labels[i], {width, 0}) : ImGui::Button(labels[i], {width, 0}))
      pressed = i;
  }
  // Keys that open a dialog or close one of its lists are not answers.
  if (ImGui::IsWindowAppearing() ||
      !ImGui::IsWindowFocused(ImGuiFocusedFlags_ChildWindows | ImGuiFocusedFlags_NoPopupHierarchy))
    return pressed;
  const bool enter =
      ImGui::IsKeyPressed(ImGuiKey_Enter, false) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter, false);
  if (enter && usual) pressed = 0;
  if (ImGui::IsKeyPressed(ImGuiKey_Escape, false)) pressed = count - 1;
  return pressed;
}

void draw_question(std::optional<Question>& question) {
  heading(question->title);
  paragraph(question->words);
  std::vector<const char*> labels;
  labels.reserve(question->answers.size());
  for (const Question::Answer& answer : question->answers) labels.push_back(answer.label);
  std::optional<int> pressed = dialog_buttons(labels);
  for (int i = 0; i < std::ssize(labels); ++i) {
    const ImGuiKey key = question->answers[i].key;
    if (key != ImGuiKey_None && ImGui::IsKeyPressed(key, false)) pressed = i;
  }
  if (!pressed) return;
  const std::function<void()> action = std::move(question->answers[*pressed].action);
  question.reset();
  if (action) action();
}

}  // namespace lucida::viewer
