#include "app/viewer/widgets/code_editor.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include <imgui_internal.h>

#include "app/viewer/widgets/code_keys.h"
#include "app/viewer/widgets/code_syntax.h"
#include "app/viewer/widgets/fonts.h"
#include "app/viewer/widgets/gui.h"

namespace lucida::viewer {
namespace {

constexpr ImU32 kCodeBackground = IM_COL32(14, 15, 18, 255);
/// In the order of Syntax.
constexpr ImU32 kSyntaxColors[] = {IM_COL32(222, 225, 231, 255), IM_COL32(199, 150, 235, 255),
                                   IM_COL32(106, 184, 245, 255), IM_COL32(245, 186, 96, 255),
                                   IM_COL32(240, 150, 130, 255), IM_COL32(160, 208, 130, 255),
                                   IM_COL32(128, 138, 152, 255), IM_COL32(92, 204, 196, 255)};

ImU32 mark_color(LineMark::Kind kind, float alpha) {
  constexpr ImVec4 kColors[] = {kGoodColor, kAccentColor, kBadColor};
  return ImGui::GetColorU32(ImGui::GetColorU32(kColors[static_cast<int>(kind)]), alpha);
}

/// Characters that the code font lacks come from the interface's.
void draw_character(std::string_view bytes, char32_t code, ImVec2 corner, ImU32 color) {
  if (code == ' ' || code == '\t') return;
  const auto glyph = static_cast<ImWchar>(code < ' ' || code > IM_UNICODE_CODEPOINT_MAX ? 0xfffd : code);
  ImFont* font = ImGui::GetFont();
  if (glyph >= 0x80 && !font->IsGlyphInFont(glyph)) {
    want_glyphs(bytes);
    font = ImGui::GetDefaultFont();
  }
  font->RenderChar(ImGui::GetWindowDrawList(), ImGui::GetFontSize(), corner, color, glyph);
}

}  // namespace

/// Where things lie in the current window. It is a stack of rows of one height: a line, its folds, its
/// messages.
class CodeEditor::Layout {
 public:
  Layout(const CodeEditor& editor, std::span<const LineMark> marks)
      : lines_(editor.buffer_.line_count()), folds_(&editor.folds_) {
    const int highest_number = editor.numbers_.empty() ? lines_ : std::ranges::max(editor.numbers_);
    const float font_size = ImGui::GetFontSize();
    cell = {ImGui::GetFontBaked()->GetCharAdvance('0'), std::round(1.2F * font_size)};
    view = ImGui::GetCurrentWindow()->InnerRect;
    const auto digits = static_cast<float>(std::max<std::size_t>(std::to_string(highest_number).size(), 2));
    left = std::round(view.Min.x + (digits + 2.5F) * cell.x);
    origin_ = {left - ImGui::GetScrollX(), view.Min.y + std::round(cell.y / 4) - ImGui::GetScrollY()};
    const float room = std::max(view.Max.x - left - cell.x, 10 * cell.x);
    for (const LineMark& mark : marks) {
      const int line = std::clamp(mark.line, 1, lines_) - 1;
      marked_.emplace_back(line, mark.kind);
      for (std::string_view rest = mark.message; !rest.empty();) {
        const char* line_end = rest.data() + std::min(rest.find('\n'), rest.size());
        const char* end = ImGui::GetFont()->CalcWordWrapPosition(font_size, rest.data(), line_end, room);
        notes_.push_back({line, mark.kind, {rest.data(), std::min(end, line_end)}});
        rest.remove_prefix(notes_.back().words.size());
        if (rest.starts_with('\n') || rest.starts_with(' ')) rest.remove_prefix(1);
      }
    }
    std::ranges::stable_sort(notes_, {}, &Note::line);
  }

  /// Of a line's row; the line after the last gives the text's foot.
  float top(int line) const {
    const auto notes_above = std::ranges::lower_bound(notes_, line, {}, &Note::line) - notes_.begin();
    const auto folds_above = std::ranges::lower_bound(*folds_, line, {}, &Fold::line) - folds_->begin();
    return origin_.y + static_cast<float>(line + notes_above + folds_above) * cell.y;
  }
  /// Below its folds, and above its messages.
  float foot(int line) const { return top(line) + static_cast<float>(1 + folds_of(line).size()) * cell.y; }
  /// The corner of a character's cell.
  ImVec2 corner(int line, int column) const {
    float y = top(line);
    int shift = 0;
    for (const Fold& fold : folds_of(line)) {
      if (fold.column > column) break;
      y += cell.y;
      shift = fold.indent - fold.column;
    }
    return {std::round(origin_.x + static_cast<float>(column + shift) * cell.x), y};
  }
  float column_at(int line, ImVec2 point) const {
    const float across = (point.x - origin_.x) / cell.x;
    float column = across;
    float y = top(line);
    for (const Fold& fold : folds_of(line)) {
      y += cell.y;
      const auto first = static_cast<float>(fold.column);
      if (point.y < y) return std::min(column, first - 1);
      column = first + std::max(across - static_cast<float>(fold.indent), 0.0F);
    }
    return column;
  }
  int columns_in_view() const { return std::max(static_cast<int>((view.Max.x - left) / cell.x) - 1, 20); }
  /// From -1, above the text, to one past the last line.
  int line_at(float y) const {
    int line =
        static_cast<int>(std::clamp(std::floor((y - origin_.y) / cell.y), -1.0F, static_cast<float>(lines_)));
    while (line >= 0 && top(line) > y) --line;
    return line;
  }
  /// Of the letters in a row.
  float inset() const { return std::round((cell.y - ImGui::GetFontSize()) / 2); }

  /// The gravest.
  std::optional<LineMark::Kind> mark(int line) const {
    std::optional<LineMark::Kind> gravest;
    for (const auto& [marked, kind] : marked_) {
      if (marked == line) gravest = std::max(gravest.value_or(kind), kind);
    }
    return gravest;
  }

  void draw_messages(int line) const {
    float y = foot(line) - cell.y;
    for (const Note& note : std::ranges::equal_range(notes_, line, {}, &Note::line)) {
      y += cell.y;
      ImDrawList* canvas = ImGui::GetWindowDrawList();
      canvas->AddRectFilled({view.Min.x, y}, {view.Max.x, y + cell.y}, mark_color(note.kind, 0.07F));
      canvas->AddText({left, y + inset()}, mark_color(note.kind, 1), note.words.data(),
                      note.words.data() + note.words.size());
    }
  }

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

  std::span<const Fold> folds_of(int line) const {
    return std::ranges::equal_range(*folds_, line, {}, &Fold::line);
  }

  int lines_;
  const std::vector<Fold>* folds_;
  ImVec2 origin_;
  std::vector<std::pair<int, LineMark::Kind>> marked_;
  std::vector<Note> notes_;
};

void CodeEditor::set_text(std::string text) { buffer_.set_text(std::move(text)); }

void CodeEditor::go_to(int line) {
  buffer_.move_to(buffer_.line_start(std::clamp(line, 1, buffer_.line_count()) - 1));
  reveal_ = Reveal::kSurroundings;
}

/// After a space where it can, and four columns deeper than the line starts.
void CodeEditor::fold(int line, int width) {
  Fold row{line, 0, 0};
  int column = 0;
  int word = 0;
  int margin = -1;
  for (std::string_view rest = buffer_.line(line); !rest.empty();) {
    const Character character = Character::first_of(rest);
    const bool space = character.code == ' ' || character.code == '\t';
    const int next = character.column_after(column);
    if (!space && margin < 0) margin = column;
    if (!space && next - row.column + row.indent > width) {
      row = {line, word > std::max(row.column, margin) ? word : column, std::min(margin + 4, width / 2)};
      folds_.push_back(row);
    }
    if (space) word = next;
    column = next;
    rest.remove_prefix(character.bytes);
  }
}

void CodeEditor::survey(int width) {
  const std::pair now(buffer_.revision(), width);
  if (std::exchange(surveyed_, now) == now) return;
  folds_.clear();
  starts_in_comment_.clear();
  columns_ = 0;
  bool in_comment = false;
  for (int line = 0; line < buffer_.line_count(); ++line) {
    const std::string_view bytes = buffer_.line(line);
    starts_in_comment_.push_back(in_comment);
    if (bytes.find('*') != std::string_view::npos) classify_line(bytes, in_comment);
    if (width > 0) fold(line, width);
    if (width == 0) columns_ = std::max(columns_, buffer_.column_of(buffer_.line_start(line) + bytes.size()));
  }
}

void CodeEditor::take_mouse(const Layout& layout) {
  const ImGuiID id = ImGui::GetID("text");
  bool hovered = false;
  bool held = false;
  ImGui::ItemAdd(layout.view, id);
  const bool clicked =
      ImGui::ButtonBehavior(layout.view, id, &hovered, &held, ImGuiButtonFlags_PressedOnClick);
  const ImGuiIO& io = ImGui::GetIO();
  const bool in_margin = io.MousePos.x < layout.left - layout.cell.x;
  if (hovered && !in_margin) ImGui::SetMouseCursor(ImGuiMouseCursor_TextInput);
  const int clicks = io.MouseClickedLastCount[ImGuiMouseButton_Left];
  if (!clicked && !(held && clicks == 1 && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2))) return;
  const int line = layout.line_at(io.MousePos.y);
  buffer_.move_to(buffer_.place_at(line, layout.column_at(line, io.MousePos)), !clicked || io.KeyShift);
  if (!clicked) {
    reveal_ = Reveal::kCursor;
  } else if (clicks > 2 || (in_margin && !io.KeyShift)) {
    buffer_.select_line();
  } else if (clicks == 2) {
    buffer_.select_word();
  }
}

void CodeEditor::reveal(const Layout& layout) {
  const Reveal wanted = std::exchange(reveal_, Reveal::kNothing);
  if (wanted == Reveal::kNothing) return;
  // How far to scroll for all from `low` to `high` to lie between `first` and `last`.
  const auto shift = [](float low, float high, float first, float last) {
    return std::min(low - first, std::max(high - last, 0.0F));
  };
  const int line = buffer_.line_of(buffer_.cursor());
  const float x = layout.corner(line, buffer_.column_of(buffer_.cursor())).x;
  const float around = wanted == Reveal::kCursor ? layout.cell.y / 4 : layout.view.GetHeight() / 3;
  const float beside = 4 * layout.cell.x;
  ImGui::SetScrollX(ImGui::GetScrollX() + shift(x - beside, x + beside, layout.left, layout.view.Max.x));
  ImGui::SetScrollY(ImGui::GetScrollY() + shift(layout.top(line) - around, layout.top(line + 1) + around,
                                                layout.view.Min.y, layout.view.Max.y));
}

void CodeEditor::draw_line(const Layout& layout, int line) const {
  ImDrawList* canvas = ImGui::GetWindowDrawList();
  const std::string_view bytes = buffer_.line(line);
  const std::size_t start = buffer_.line_start(line);
  const auto highlight = [&](std::size_t place, ImVec2 corner, float columns) {
    if (place < buffer_.selection_start() || place >= buffer_.selection_end()) return;
    canvas->AddRectFilled(
        corner, {std::ceil(corner.x + columns * layout.cell.x + 0.5F), corner.y + layout.cell.y},
        ImGui::GetColorU32(focused_ ? IM_COL32(48, 68, 104, 255) : IM_COL32(38, 46, 62, 255)));
  };
  bool in_comment = starts_in_comment_[line];
  const std::vector<Syntax> kinds = classify_line(bytes, in_comment);
  int column = 0;
  std::size_t at = 0;
  for (ImVec2 corner; at < bytes.size() && (wrapping_ || corner.x < layout.view.Max.x);) {
    const Character character = Character::first_of(bytes.substr(at));
    const int next = character.column_after(column);
    corner = layout.corner(line, column);
    if (corner.x > layout.view.Min.x) {
      highlight(start + at, corner, static_cast<float>(next - column));
      draw_character(bytes.substr(at, character.bytes), character.code, {corner.x, corner.y + layout.inset()},
                     ImGui::GetColorU32(kSyntaxColors[static_cast<int>(kinds[at])]));
    }
    column = next;
    at += character.bytes;
  }
  highlight(start + at, layout.corner(line, column), 0.5F);
  if (focused_ && buffer_.line_of(buffer_.cursor()) == line) {
    const auto [x, y] = layout.corner(line, buffer_.column_of(buffer_.cursor()));
    canvas->AddRectFilled({x - 1, y}, {x + 1, y + layout.cell.y}, ImGui::GetColorU32(kAccentColor));
    GImGui->PlatformImeData.InputPos = {x, y};
    GImGui->PlatformImeData.InputLineHeight = layout.cell.y;
  }
}

void CodeEditor::draw_margin(const Layout& layout, int line) const {
  ImDrawList* canvas = ImGui::GetWindowDrawList();
  const ImVec2 corner(layout.view.Min.x, layout.top(line));
  const ImVec2 end(layout.view.Max.x, layout.foot(line));
  const bool current = focused_ && buffer_.line_of(buffer_.cursor()) == line;
  if (current) canvas->AddRectFilled(corner, end, IM_COL32(255, 255, 255, 10));
  if (const std::optional<LineMark::Kind> mark = layout.mark(line)) {
    canvas->AddRectFilled(corner, end, mark_color(*mark, 0.13F));
    canvas->AddRectFilled(corner, {corner.x + layout.cell.x / 2.5F, end.y}, mark_color(*mark, 1));
  }
  const int number = std::cmp_less(line, numbers_.size()) ? numbers_[line] : line + 1;
  if (number == 0) return;
  const std::string digits = std::to_string(number);
  canvas->AddText(
      {layout.left - (static_cast<float>(digits.size()) + 1.5F) * layout.cell.x, corner.y + layout.inset()},
      ImGui::GetColorU32(ImGuiCol_TextDisabled, current ? 1 : 0.6F), digits.c_str());
}

bool CodeEditor::draw(const char* id, ImVec2 size, bool read_only, std::span<const LineMark> marks) {
  const std::size_t revision = buffer_.revision();
  ImGui::PushStyleColor(ImGuiCol_ChildBg, kCodeBackground);
  const bool visible = ImGui::BeginChild(
      id, size, 0, ImGuiWindowFlags_HorizontalScrollbar | ImGuiWindowFlags_NoNav | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleColor();
  focused_ = visible && ImGui::IsWindowFocused();
  if (visible) {
    push_code_font();
    Layout layout(*this, marks);
    const int width = wrapping_ ? layout.columns_in_view() : 0;
    survey(width);
    take_mouse(layout);
    if (focused_) {
      GImGui->PlatformImeData.WantTextInput = GImGui->PlatformImeData.WantVisible = true;
      const int page = std::max(static_cast<int>(layout.view.GetHeight() / layout.cell.y) - 1, 1);
      if (apply_code_keys(buffer_, read_only, page)) reveal_ = Reveal::kCursor;
      if (ImGui::IsKeyPressed(ImGuiKey_Escape, false))
        ImGui::FocusWindow(ImGui::GetCurrentWindow()->ParentWindow);
    }
    if (buffer_.revision() != revision) layout = Layout(*this, marks);
    survey(width);
    reveal(layout);

    const int first = std::max(layout.line_at(layout.view.Min.y), 0);
    const int last = std::min(layout.line_at(layout.view.Max.y), buffer_.line_count() - 1);
    for (int line = first; line <= last; ++line) {
      draw_margin(layout, line);
      layout.draw_messages(line);
    }
    ImGui::PushClipRect({layout.left - 2, layout.view.Min.y}, layout.view.Max, true);
    for (int line = first; line <= last; ++line) draw_line(layout, line);
    ImGui::PopClipRect();
    // The extent to scroll over.
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::Dummy({layout.corner(-1, columns_ + 1).x - corner.x,
                  layout.top(buffer_.line_count()) + layout.cell.y / 4 - corner.y});
    ImGui::PopFont();
  }
  ImGui::EndChild();
  return buffer_.revision() != revision;
}

}  // namespace lucida::viewer
