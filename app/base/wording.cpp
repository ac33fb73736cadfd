#include "app/base/wording.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/core/format.h"

namespace lucida {
namespace {

/// Removes the first character from `text`, and returns it. A byte that starts no UTF-8 sequence stands for
/// itself, as it does on a terminal of 8 bits.
u32 take_character(std::string_view& text) {
  const auto first = static_cast<u8>(text.front());
  const auto length = static_cast<std::size_t>(std::countl_one(first));
  u32 code = first & (0x7fU >> length);
  std::size_t taken = 1;
  for (; taken < std::min(length, text.size()) && std::countl_one(static_cast<u8>(text[taken])) == 1; ++taken)
    code = code << 6U | (static_cast<u8>(text[taken]) & 0x3fU);
  const bool whole = length >= 2 && length <= 4 && taken == length;
  text.remove_prefix(whole ? length : 1);
  return whole ? code : first;
}

/// C0, DEL and C1, the line and paragraph separators, and what Unicode calls Bidi_Control.
bool is_control(u32 code) {
  return code < ' ' || (code >= 0x7f && code <= 0x9f) || code == 0x61c || code == 0x200e || code == 0x200f ||
         (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

std::string with_controls_as(std::string_view text, std::string (*spelling)(u32)) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const char* start = text.data();
    const u32 code = take_character(text);
    is_control(code) ? result.append(spelling(code)) : result.append(start, text.data());
  }
  return result;
}

}  // namespace

std::string without_controls(std::string_view text) {
  return with_controls_as(text, [](u32 /*code*/) { return std::string(" "); });
}

std::string with_escaped_controls(std::string_view json) {
  // A line end can only be JSON's own layout.
  return with_controls_as(json, [](u32 code) { return code == '\n' ? "\n" : formatted("\\u{:04x}", code); });
}

std::string short_name(std::string_view text) {
  std::size_t size = std::min<std::size_t>(text.size(), 200);
  while (size > 0 && size < text.size() && (static_cast<u8>(text[size]) & 0xc0U) == 0x80) --size;
  return std::string(text.substr(0, size));
}

std::string in_quotes(std::string_view text) {
  const std::string shown = short_name(text);
  return '"' + without_controls(shown) + (text.size() > shown.size() ? "...\"" : "\"");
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
