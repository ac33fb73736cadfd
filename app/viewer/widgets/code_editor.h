// A widget that shows and edits CUDA C++, with line numbers, colours and messages at their lines.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <imgui.h>

#include "app/viewer/widgets/code_buffer.h"
#include "app/viewer/widgets/code_layout.h"

namespace lucida::viewer {

/// A click gives it the keyboard, and Escape or a click elsewhere takes that away. It ignores Ctrl+S.
class CodeEditor {
 public:
  /// Keeps the cursor and the scroll where it can. It is one undo step, so the old text can be got back.
  void set_text(std::string text);
  const std::string& text() const { return buffer_.text(); }
  /// For excerpts: the number beside each line, or 0 for none.
  void set_line_numbers(std::vector<int> numbers) { numbers_ = std::move(numbers); }
  /// Folds lines that are wider than the view, in place of scrolling sideways.
  void set_wrapping(bool on) { wrapping_ = on; }
  /// Puts the cursor on this line, from 1, and scrolls to it.
  void go_to(int line);
  /// Whether it had the keyboard when it was last drawn.
  bool focused() const { return focused_; }

  /// `size` is as for a child window. Returns true if the user changed the text.
  bool draw(const char* id, ImVec2 size, bool read_only, std::span<const LineMark> marks = {});

 private:
  enum class Reveal { kNothing, kCursor, kSurroundings };

  /// `width` is in columns, or 0 for no folds.
  void survey(int width);
  void fold(int line, int width);
  void take_mouse(const CodeLayout& layout);
  void reveal(const CodeLayout& layout);
  void draw_line(const CodeLayout& layout, int line) const;
  void draw_margin(const CodeLayout& layout, int line) const;

  CodeBuffer buffer_;
  std::vector<int> numbers_;
  bool wrapping_ = false;
  /// The revision and the width that the next three are of.
  std::pair<std::size_t, int> surveyed_;
  std::vector<LineFold> folds_;
  std::vector<bool> starts_in_comment_ = {false};
  int columns_ = 0;
  Reveal reveal_ = Reveal::kNothing;
  bool focused_ = false;
};

}  // namespace lucida::viewer
