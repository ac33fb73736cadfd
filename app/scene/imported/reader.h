// Reads FBX and COLLADA files through assimp.
#pragma once

#include "app/scene/loading.h"

namespace lucida::imported {

/// Errors give the cause, but not the file's name.
Scene read(Bytes file, Loading& loading);

}  // namespace lucida::imported
