// Text in other encodings, and names that systems spell differently.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lucida {

/// `encoding` is one of iconv's names. Nothing if the bytes are not text in it.
std::optional<std::string> to_utf8(std::string_view bytes, const char* encoding);

/// In normal form C, which joins the letters and accents that macOS stores apart. Nothing if it is not UTF-8.
std::optional<std::string> composed(std::string_view text);

/// A key that is the same for names that differ only in letter case or normal form. Of a name that is not
/// UTF-8, only the ASCII letters are folded.
std::string folded(std::string_view name);

}  // namespace lucida
