// Reads PLY meshes and point clouds. assimp's reader fills missing data with zeros, needs the vertices first,
// misreads some colour types and loses the seams of per-face UVs.
#pragma once

#include "app/io/reading/loading.h"

namespace lucida::io::ply {

/// Errors give the cause, but not the file's name.
Asset read(Bytes bytes, Loading& loading);

}  // namespace lucida::io::ply
