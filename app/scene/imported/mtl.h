// Reads MTL material libraries. assimp's own reader drops Pc, anisor and map transforms, reads "Kd 0.5" as
// red, and cannot tell a missing key from its default.
#pragma once

#include "app/scene/imported/classic_material.h"

namespace lucida::imported {

/// Throws an Error that names the library and the line.
std::vector<ClassicMaterial> read_mtl(const std::filesystem::path& path);

}  // namespace lucida::imported
