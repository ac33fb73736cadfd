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

void CodeEditor::set_text(std::string text) { buffer_.set_text(std::move(text)); }

void CodeEditor::go_to(int line) {
  buffer_.move_to(buffer_.line_start(std::clamp(line, 1, buffer_.line_count()) - 1));
  reveal_ = Reveal::kSurroundings;
}

/// After a space where it can, and four columns deeper than the line starts.
void CodeEditor::fold(int line, int width) {
  LineFold row{line, 0, 0};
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

void CodeEditor::take_mouse(const CodeLayout& layout) {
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

void CodeEditor::reveal(const CodeLayout& layout) {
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

void CodeEditor::draw_line(const CodeLayout& layout, int line) const {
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

void CodeEditor::draw_margin(const CodeLayout& layout, int line) const {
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
    const auto lay_out = [&] {
      const int lines = buffer_.line_count();
      return CodeLayout(lines, numbers_.empty() ? lines : std::ranges::max(numbers_), folds_, marks);
    };
    CodeLayout layout = lay_out();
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
    if (buffer_.revision() != revision) layout = lay_out();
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
