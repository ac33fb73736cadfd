// Where the code editor's lines, their folds and their messages lie on the screen.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <imgui_internal.h>

namespace lucida::viewer {

struct LineMark {
  enum class Kind { kChanged, kWarning, kError };

  /// From 1. One beyond the text goes to the nearest line.
  int line = 1;
  Kind kind = Kind::kChanged;
  /// Shown under the line.
  std::string message;
};

ImU32 mark_color(LineMark::Kind kind, float alpha);

/// Where a line goes on in a new row, and the column that the row starts in.
struct LineFold {
  int line, column, indent;
};

/// In the current window, which is a stack of rows of one height: a line, then its folds, then its messages.
class CodeLayout {
 public:
  /// `highest_number` sets the width of the margin. `folds` and `marks` must outlive it.
  CodeLayout(int lines, int highest_number, const std::vector<LineFold>& folds,
             std::span<const LineMark> marks);

  /// Lines count from 0. The top of the line after the last is the text's foot.
  float top(int line) const;
  /// Below its folds, and above its messages.
  float foot(int line) const { return top(line) + static_cast<float>(1 + folds_of(line).size()) * cell.y; }
  /// The corner of a character's cell.
  ImVec2 corner(int line, int column) const;
  float column_at(int line, ImVec2 point) const;
  int columns_in_view() const { return std::max(static_cast<int>((view.Max.x - left) / cell.x) - 1, 20); }
  /// From -1, above the text, to one past the last line.
  int line_at(float y) const;
  /// From the top of a row to its letters.
  float inset() const { return std::round((cell.y - ImGui::GetFontSize()) / 2); }

  /// The gravest of the line's marks.
  std::optional<LineMark::Kind> mark(int line) const;

  void draw_messages(int line) const;

  ImVec2 cell;
  ImRect view;
  /// Where the margin of numbers ends.
  float left;

 private:
  /// One row of a message.
  struct Note {
    int line;
    LineMark::Kind kind;
    std::string_view words;
  };

  std::span<const LineFold> folds_of(int line) const {
    return std::ranges::equal_range(*folds_, line, {}, &LineFold::line);
  }

  int lines_;
  const std::vector<LineFold>* folds_;
  ImVec2 origin_;
  std::vector<std::pair<int, LineMark::Kind>> marked_;
  std::vector<Note> notes_;
};

}  // namespace lucida::viewer
