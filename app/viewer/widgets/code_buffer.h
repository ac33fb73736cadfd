// The text of the code editor, with its cursor, selection and undo history. It knows nothing of drawing.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace lucida::viewer {

/// One character of UTF-8. A byte that is none stands alone, as U+FFFD.
struct Character {
  char32_t code;
  std::size_t bytes;

  /// The first of a text that is not empty.
  static Character first_of(std::string_view text);
  /// The column after it, if it starts at this one.
  int column_after(int column) const;
};

/// Places are offsets in bytes; lines and columns count from 0. Bytes that are not edited stay as they are.
/// The cursor never rests inside a character, inside a CRLF or before a byte order mark.
class CodeBuffer {
 public:
  enum class Motion { kLeft, kRight, kWordLeft, kWordRight, kLineStart, kLineEnd, kTextStart, kTextEnd };

  const std::string& text() const { return text_; }
  /// Rises whenever the text changes.
  std::size_t revision() const { return revision_; }
  /// One undo step, unless it is the first text. The cursor keeps its line and column.
  void set_text(std::string text);

  int line_count() const { return static_cast<int>(starts_.size()); }
  /// Without its line end.
  std::string_view line(int index) const;
  std::size_t line_start(int index) const { return starts_[index]; }
  int line_of(std::size_t place) const;
  int column_of(std::size_t place) const;
  /// The nearest place, also to a point outside the text.
  std::size_t place_at(int index, float column) const;

  std::size_t cursor() const { return cursor_; }
  std::size_t selection_start() const { return std::min(cursor_, anchor_); }
  std::size_t selection_end() const { return std::max(cursor_, anchor_); }
  std::string_view selection() const;
  /// With `extend`, the selection's other end stays.
  void move_to(std::size_t place, bool extend = false);
  void move(Motion motion, bool extend = false);
  /// Keeps its column across shorter lines.
  void move_lines(int count, bool extend = false);
  void select_word();
  /// With its line end.
  void select_line();
  void select_all();

  /// A run of typed characters is one undo step. A closing brace leaves its block's indentation.
  void type(std::string_view character);
  /// Line ends become the file's own.
  void paste(std::string_view pasted);
  /// Keeps the indentation, and deepens it after an opening brace.
  void new_line();
  /// The selection or, without one, as far as the motion goes.
  void erase(Motion motion);
  /// The selected lines or, within one line, up to the next stop.
  void indent();
  void unindent();
  /// Puts "//" before the selected lines, or takes it away if all have it.
  void toggle_comment();
  void undo();
  void redo();

 private:
  struct Edit {
    std::size_t place;
    std::string removed, inserted;
    /// Before it.
    std::size_t anchor, cursor;
  };
  /// Edits of one kind in a row are undone together.
  enum class Run { kNone, kTyping, kErasing };

  void splice(std::size_t place, std::size_t length, std::string_view inserted);
  void replace(std::size_t begin, std::size_t end, std::string inserted, Run run = Run::kNone);
  void change_lines(const std::function<std::string(std::string_view)>& change);
  std::pair<int, int> selected_lines() const;
  std::size_t line_end(int index) const { return starts_[index] + line(index).size(); }
  std::size_t boundary_at_or_before(std::size_t place) const;
  std::size_t before(std::size_t place) const;
  std::size_t after(std::size_t place) const;
  std::size_t target_of(Motion motion) const;
  std::string_view line_ending() const;
  std::string_view indent_step() const;

  std::string text_;
  std::vector<std::size_t> starts_ = {0};
  std::size_t revision_ = 0;
  std::size_t anchor_ = 0;
  std::size_t cursor_ = 0;
  /// Negative unless the last move was up or down.
  int wanted_column_ = -1;
  Run run_ = Run::kNone;
  std::deque<Edit> done_;
  std::vector<Edit> undone_;
};

}  // namespace lucida::viewer
