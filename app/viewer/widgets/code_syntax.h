// Sorts the bytes of a line of CUDA C++ into the kinds that get colours of their own. It serves PTX and SASS
// too.
#pragma once

#include <string_view>
#include <vector>

namespace lucida::viewer {

enum class Syntax : unsigned char { kPlain, kKeyword, kType, kCuda, kNumber, kString, kComment, kDirective };

/// A kind for each byte. `in_comment` says whether a block comment is open, before the line and then after
/// it.
std::vector<Syntax> classify_line(std::string_view line, bool& in_comment);

}  // namespace lucida::viewer
