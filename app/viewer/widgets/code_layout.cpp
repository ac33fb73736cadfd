#include "app/viewer/widgets/code_layout.h"

#include "app/viewer/widgets/gui.h"

namespace lucida::viewer {

ImU32 mark_color(LineMark::Kind kind, float alpha) {
  constexpr ImVec4 kColors[] = {kGoodColor, kAccentColor, kBadColor};
  return ImGui::GetColorU32(ImGui::GetColorU32(kColors[static_cast<int>(kind)]), alpha);
}

CodeLayout::CodeLayout(int lines, int highest_number, const std::vector<LineFold>& folds,
                       std::span<const LineMark> marks)
    : lines_(lines), folds_(&folds) {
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

float CodeLayout::top(int line) const {
  const auto notes_above = std::ranges::lower_bound(notes_, line, {}, &Note::line) - notes_.begin();
  const auto folds_above = std::ranges::lower_bound(*folds_, line, {}, &LineFold::line) - folds_->begin();
  return origin_.y + static_cast<float>(line + notes_above + folds_above) * cell.y;
}

ImVec2 CodeLayout::corner(int line, int column) const {
  float y = top(line);
  int shift = 0;
  for (const LineFold& fold : folds_of(line)) {
    if (fold.column > column) break;
    y += cell.y;
    shift = fold.indent - fold.column;
  }
  return {std::round(origin_.x + static_cast<float>(column + shift) * cell.x), y};
}

float CodeLayout::column_at(int line, ImVec2 point) const {
  const float across = (point.x - origin_.x) / cell.x;
  float column = across;
  float y = top(line);
  for (const LineFold& fold : folds_of(line)) {
    y += cell.y;
    const auto first = static_cast<float>(fold.column);
    if (point.y < y) return std::min(column, first - 1);
    column = first + std::max(across - static_cast<float>(fold.indent), 0.0F);
  }
  return column;
}

int CodeLayout::line_at(float y) const {
  int line =
      static_cast<int>(std::clamp(std::floor((y - origin_.y) / cell.y), -1.0F, static_cast<float>(lines_)));
  while (line >= 0 && top(line) > y) --line;
  return line;
}

std::optional<LineMark::Kind> CodeLayout::mark(int line) const {
  std::optional<LineMark::Kind> gravest;
  for (const auto& [marked, kind] : marked_) {
    if (marked == line) gravest = std::max(gravest.value_or(kind), kind);
  }
  return gravest;
}

void CodeLayout::draw_messages(int line) const {
  float y = foot(line) - cell.y;
  for (const Note& note : std::ranges::equal_range(notes_, line, {}, &Note::line)) {
    y += cell.y;
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    canvas->AddRectFilled({view.Min.x, y}, {view.Max.x, y + cell.y}, mark_color(note.kind, 0.07F));
    canvas->AddText({left, y + inset()}, mark_color(note.kind, 1), note.words.data(),
                    note.words.data() + note.words.size());
  }
}

}  // namespace lucida::viewer
