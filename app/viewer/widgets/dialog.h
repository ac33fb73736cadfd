// The one modal window that dialogs take turns in, their buttons, and plain questions.
#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <imgui.h>

namespace lucida::viewer {

/// Call once a frame. `contents` is empty while no dialog is wanted. `width` is in font heights.
/// One that is `aside` lies over the panel, and leaves the picture to be seen.
void draw_dialog(float width, const std::function<void()>& contents, bool aside = false);

/// A row of buttons at the right; returns the one pressed. Escape stands for the last, and Enter for the
/// first if that is the `usual` one.
std::optional<int> dialog_buttons(std::span<const char* const> labels, bool usual = true);
inline std::optional<int> dialog_buttons(std::initializer_list<const char*> labels, bool usual = true) {
  return dialog_buttons(std::span(labels), usual);
}

struct Question {
  struct Answer {
    const char* label;
    /// May be empty.
    std::function<void()> action;
    ImGuiKey key = ImGuiKey_None;
  };

  std::string title;
  std::string words;
  std::vector<Answer> answers;
};

/// Draws it, and once it is answered clears it and runs that answer's action.
void draw_question(std::optional<Question>& question);

}  // namespace lucida::viewer
