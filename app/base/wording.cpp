#include "app/base/wording.h"

#include <algorithm>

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
