// The sound FBX and COLLADA files that assimp cannot read.
#pragma once

#include <string>
#include <string_view>

namespace lucida::io::assimp {

/// For a file that assimp has refused: the cause and a way to convert it. Empty if it is none of these.
std::string unread_cause(std::string_view file, std::string_view format);

}  // namespace lucida::io::assimp
