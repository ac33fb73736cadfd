// Reads PLY meshes. assimp's reader fills missing data with zeros, needs the vertices first, misreads some
// colour types and loses the seams of per-face UVs.
#pragma once

#include "app/image/file_bytes.h"
#include "app/scene/load.h"

namespace lucida::ply {

/// Errors give the cause, but not the file's name.
Scene read(std::span<const u8> bytes, const std::filesystem::path& path);

}  // namespace lucida::ply
