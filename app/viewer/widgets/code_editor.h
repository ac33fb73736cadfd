// A widget that shows and edits CUDA C++, with line numbers, colours and messages at their lines.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <imgui.h>

#include "app/viewer/widgets/code_buffer.h"

namespace lucida::viewer {

struct LineMark {
  enum class Kind { kChanged, kWarning, kError };

  /// From 1. One beyond the text goes to the nearest line.
  int line = 1;
  Kind kind = Kind::kChanged;
  /// Shown under the line.
  std::string message;
};

/// A click gives it the keyboard, and Escape or a click elsewhere takes that away. It ignores Ctrl+S.
class CodeEditor {
 public:
  /// Keeps the cursor and the scroll where it can. It is one undo step, so the old text can be got back.
  void set_text(std::string text);
  const std::string& text() const { return buffer_.text(); }
  /// For excerpts: the number beside each line, or 0 for none.
  void set_line_numbers(std::vector<int> numbers) { numbers_ = std::move(numbers); }
  /// Puts the cursor on this line, from 1, and scrolls to it.
  void go_to(int line);
  /// Whether it had the keyboard when it was last drawn.
  bool focused() const { return focused_; }

  /// `size` is as for a child window. Returns true if the user changed the text.
  bool draw(const char* id, ImVec2 size, bool read_only, std::span<const LineMark> marks = {});

 private:
  class Layout;
  enum class Reveal { kNothing, kCursor, kSurroundings };

  void survey();
  void take_mouse(const Layout& layout);
  void reveal(const Layout& layout);
  void draw_line(const Layout& layout, int line) const;
  void draw_margin(const Layout& layout, int line) const;

  CodeBuffer buffer_;
  std::vector<int> numbers_;
  /// The revision that the next two are of.
  std::size_t surveyed_ = 0;
  std::vector<bool> starts_in_comment_ = {false};
  int columns_ = 0;
  Reveal reveal_ = Reveal::kNothing;
  bool focused_ = false;
};

}  // namespace lucida::viewer
