// Reads MTL material libraries.
#pragma once

#include "app/io/phong/material.h"

namespace lucida::io::obj {

/// Throws an Error that names the library and the line.
std::vector<PhongMaterial> read_mtl(const std::filesystem::path& path, Loading& loading);

}  // namespace lucida::io::obj
