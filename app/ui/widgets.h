// Small pieces that the pages share. Text passes through them as it is: "%" and "##" mean nothing.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <imgui.h>

namespace lucida {

/// A length in font heights, so that it follows the screen's scale.
inline float em(float count) { return count * ImGui::GetFontSize(); }

void text(std::string_view line);
void paragraph(std::string_view words);
void paragraph(std::string_view words, ImVec4 color);
void dim_paragraph(std::string_view words);
void heading(std::string_view title);
/// For the item just drawn.
void tooltip(std::string_view words);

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

/// "1,021,813".
std::string with_commas(unsigned long long count);
/// Three significant digits, and never an exponent.
std::string rounded(double value);

}  // namespace lucida
