// Reads MTL material libraries.
#pragma once

#include "app/io/phong/material.h"

namespace lucida::io::obj {

/// A statement that it does not use is a warning in the asset. A malformed number is an Error that names the
/// library and the line.
std::vector<PhongMaterial> read_mtl(const std::filesystem::path& path, Loading& loading, Asset& asset);

}  // namespace lucida::io::obj
