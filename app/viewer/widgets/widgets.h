// Small pieces that the pages share. Text passes through them as it is: "%" and "##" mean nothing.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <imgui.h>

#include "app/base/wording.h"

namespace lucida::viewer {

/// A length in font heights, so that it follows the screen's scale.
inline float em(float count) { return count * ImGui::GetFontSize(); }

/// In the pointer's units.
struct Region {
  ImVec2 min;
  ImVec2 max;

  ImVec2 size() const { return {max.x - min.x, max.y - min.y}; }
};

/// Begins a window at the top (`edge` 0) or the bottom (1) of the area, as tall as its contents.
void begin_card(const char* name, const Region& area, float edge, float width);

void text(std::string_view line);
/// Cut short with "..." if it is too wide.
void one_line(std::string_view line);
void one_line(std::string_view line, ImVec4 color);
/// Dim, at the end of the last item's line, if there is room.
void text_at_right(std::string_view line);
void paragraph(std::string_view words);
void paragraph(std::string_view words, ImVec4 color);
void dim_paragraph(std::string_view words);
void heading(std::string_view title);
/// For the item just drawn.
void tooltip(std::string_view words);

/// A heading that folds; true while it is open.
bool section(const char* title, bool open_at_first = true);
/// For the action that the user most likely wants.
bool accent_button(const char* label, ImVec2 size = {0, 0});
bool text_box(const char* id, std::string& value, const char* hint, ImGuiInputTextFlags flags);
/// A row that can be picked, with a dim `detail` at its right. The caller pushes an ID.
bool list_item(std::string_view name, bool selected, float indent = 0, std::string_view detail = {});

/// Buttons that share the width, `columns` to a line, with the chosen one marked.
class ButtonRow {
 public:
  explicit ButtonRow(std::size_t columns, float height = 0);
  bool button(const char* label, bool chosen, std::string_view help);

 private:
  std::size_t columns_;
  std::size_t drawn_ = 0;
  ImVec2 size_;
};

/// A table whose rows are a label, a value and room for a reset button. False if it is out of sight.
class Form {
 public:
  explicit Form(const char* id);
  Form(const Form&) = delete;
  Form& operator=(const Form&) = delete;
  ~Form();

  explicit operator bool() const { return visible_; }

 private:
  bool visible_;
};

/// Starts a row of a Form. The next item fills its value's cell.
void form_label(std::string_view label, std::string_view help);
/// For a row's last cell.
bool reset_button(std::string_view help = "Reset");

/// A drop-down list; returns the item that was picked in this frame.
std::optional<std::size_t> choose(const char* id, std::string_view current,
                                  std::span<const std::string> items);

/// Rows of a dim label and a value.
class Facts {
 public:
  explicit Facts(const char* id);
  Facts(const Facts&) = delete;
  Facts& operator=(const Facts&) = delete;
  ~Facts();

  void row(std::string_view label, std::string_view value) const;

 private:
  bool visible_;
};

/// Three significant digits, and never an exponent.
std::string rounded(double value);

}  // namespace lucida::viewer
