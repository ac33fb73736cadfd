#include "app/io/reading/text.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "app/base/file_bytes.h"
#include "app/base/text.h"
#include "app/base/unicode.h"
#include "app/base/wording.h"
#include "kernels/core/error.h"

namespace lucida::io {

std::string_view as_utf8(Bytes& file) {
  const std::string_view text = as_text(file);
  if (!has_utf16_mark(text)) return without_byte_order_mark(text);
  const std::optional<std::string> narrow = to_utf8(text.substr(0, text.size() / 2 * 2), "UTF-16");
  if (!narrow) throw Error("the file starts as UTF-16 text, but has half of a surrogate pair: it is damaged");
  file.assign(narrow->begin(), narrow->end());
  return as_text(file);
}

std::string_view take_word(std::string_view& text) {
  text = stripped(text);
  const std::string_view word(text.begin(), std::ranges::find_if(text, is_space));
  text = stripped(text.substr(word.size()));
  return word;
}

std::optional<double> to_number(std::string_view word) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  std::string with_point;
  if (const std::size_t comma = word.find(','); comma != std::string_view::npos && comma + 1 < word.size()) {
    with_point = word;
    with_point[comma] = '.';
    word = with_point;
  }
  double value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
  if (!(std::abs(value) <= std::numeric_limits<float>::max())) return std::nullopt;
  return value;
}

std::string to_text(double number) {
  std::array<char, 32> digits{};
  return {digits.data(),
          std::to_chars(digits.data(), digits.data() + digits.size(), static_cast<float>(number)).ptr};
}

std::string_view Lines::next() {
  while (!rest_.empty()) {
    const std::string_view line(rest_.begin(),
                                std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; }));
    rest_.remove_prefix(line.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : rest_.empty() ? 0 : 1);
    if (++number_ % kRowsPerReport == 0 && loading_ != nullptr)
      loading_->report(Loading::Stage::kParse, size_ - rest_.size(), size_);
    if (const std::string_view content = stripped(line); !content.empty()) return content;
  }
  return {};
}

void Lines::fail(const std::string& problem) const {
  throw Error("line " + std::to_string(number_) + ": " + problem);
}

double Lines::number(std::string_view word) const {
  const std::optional<double> value = to_number(word);
  if (!value) fail(word.empty() ? "a number is missing" : in_quotes(word) + " is not a finite number");
  return *value;
}

}  // namespace lucida::io
