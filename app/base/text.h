// Evens out the ways in which people and programs write the same text.
#pragma once

#include <string>
#include <string_view>

namespace lucida {

/// Changes ASCII letters only.
std::string lower_case(std::string_view text);

/// Control characters count too.
inline bool is_space(char c) { return static_cast<unsigned char>(c) <= ' '; }
/// Without the spaces at its ends. It is inline for the readers, which call it for every word.
inline std::string_view stripped(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

/// Without UTF-8's, if it starts with one.
std::string_view without_byte_order_mark(std::string_view text);
/// True if it starts with a byte order mark of UTF-16.
bool has_utf16_mark(std::string_view text);

}  // namespace lucida
