// Text from files, made fit for a message.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace lucida {

/// In quotes, and without the line ends and terminal escapes that a name in a file may hold.
inline std::string printable(std::string_view name) {
  std::string text = '"' + std::string(name) + '"';
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
  return text;
}

}  // namespace lucida
