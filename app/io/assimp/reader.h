// Reads FBX and COLLADA files through assimp.
#pragma once

#include "app/io/reading/loading.h"

namespace lucida::io::assimp {

/// Errors give the cause, but not the file's name.
Asset read(Bytes file, Loading& loading);

}  // namespace lucida::io::assimp
