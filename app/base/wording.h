// Names and counts as messages show them.
#pragma once

#include <string>
#include <string_view>

#include "kernels/core/vec.h"

namespace lucida {

/// With a space for each control character that a file's name or content can bring in: line ends, terminal
/// escapes, and those that reorder text.
std::string without_controls(std::string_view text);
/// The same JSON, with \u escapes for those that its strings may hold unescaped.
std::string with_escaped_controls(std::string_view json);
/// At most 200 bytes of the text, cut between characters.
std::string short_name(std::string_view text);
/// On one line, and shortened if it is long.
std::string in_quotes(std::string_view text);

/// Keys and choices have "color", as glTF does. Users read "colour", and may type either.
std::string as_read(std::string_view key);
std::string as_key(std::string_view typed);

/// To so many significant digits, or to a whole number, with no exponent and no trailing zeros: "10234",
/// "0.25".
std::string plain_number(double value, int digits);
/// "1,234,567".
std::string with_commas(u64 count);
/// "1 sample" or "1,024 samples".
std::string counted(u64 count, std::string_view noun);

/// Adds to a list such as "a, b, c".
void add_to_list(std::string& list, std::string_view item);

}  // namespace lucida
