// The kinds of FBX and COLLADA file, and the sound ones that assimp cannot read.
#pragma once

#include <string>
#include <string_view>

#include "kernels/core/vec.h"

namespace lucida::io::assimp {

bool is_binary_fbx(std::string_view file);
/// As 7400 for 7.4; 0 if the file does not say.
u32 fbx_version(std::string_view file);

/// For a file that assimp has refused: the cause and a way to convert it. Empty if it is none of these.
std::string unread_cause(std::string_view file, std::string_view format);

}  // namespace lucida::io::assimp
