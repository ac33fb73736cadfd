#include "app/base/text.h"

namespace lucida {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0);
}

bool has_utf16_mark(std::string_view text) {
  return text.starts_with("\xfe\xff") || text.starts_with("\xff\xfe");
}

}  // namespace lucida
