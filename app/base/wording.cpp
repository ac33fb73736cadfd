#include "app/base/wording.h"

#include <algorithm>
#include <cmath>

#include "kernels/core/format.h"

namespace lucida {

std::string without_controls(std::string_view text) {
  std::string line(text);
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return line;
}

std::string short_name(std::string_view text) {
  std::size_t size = std::min<std::size_t>(text.size(), 200);
  while (size > 0 && size < text.size() && (static_cast<u8>(text[size]) & 0xc0U) == 0x80) --size;
  return std::string(text.substr(0, size));
}

std::string in_quotes(std::string_view text) {
  const std::string shown = without_controls(short_name(text));
  return '"' + shown + (text.size() > shown.size() ? "...\"" : "\"");
}

std::string as_read(std::string_view key) {
  std::string text(key);
  if (const std::size_t at = text.find("color"); at != std::string::npos) text.insert(at + 4, "u");
  return text;
}

std::string as_key(std::string_view typed) {
  std::string text(typed);
  if (const std::size_t at = text.find("colour"); at != std::string::npos) text.erase(at + 4, 1);
  return text;
}

std::string plain_number(double value, int digits) {
  if (!std::isfinite(value)) return formatted("{}", value);
  constexpr double kMostDecimals = 12;
  const double decimals =
      std::clamp(digits - 1 - std::floor(std::log10(std::abs(value))), 0.0, kMostDecimals);
  std::string text = formatted("{:.{}f}", value, static_cast<int>(decimals));
  if (decimals > 0) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text == "-0" ? "0" : text;
}

std::string with_commas(u64 count) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string counted(u64 count, std::string_view noun) {
  return with_commas(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

void add_to_list(std::string& list, std::string_view item) {
  list.append(list.empty() ? "" : ", ").append(item);
}

}  // namespace lucida
