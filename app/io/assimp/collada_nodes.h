// A check on a COLLADA file's node graph, which assimp expands recursively and without limit.
#pragma once

#include "app/io/reading/loading.h"

namespace lucida::io::assimp {

/// Throws if nodes instance themselves, nest too deeply, or multiply beyond reason.
void check_collada_nodes(std::string_view xml, const Loading& loading);

}  // namespace lucida::io::assimp
