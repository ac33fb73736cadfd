// What assimp found in a file, as plain data that can pass from one process to another.
#pragma once

#include <array>
#include <map>

#include "app/io/phong/material.h"

namespace lucida::io::assimp {

struct Import {
  struct MaterialSource {
    PhongMaterial material;
    bool vertex_colors = false;
  };

  /// Without materials, textures or images. Primitives name their material by its place in `materials`.
  Asset asset;
  std::vector<MaterialSource> materials;
  /// Picture files inside the model, by the reference that maps have for them.
  std::map<std::string, Bytes> embedded;
};

/// The maps that these formats have.
std::array<PhongMap*, 8> maps_of(PhongMaterial& material);

/// Leaves out the maps' folders and embedded bytes.
Bytes pack(Import import);
Import unpack(std::span<const u8> bytes);

}  // namespace lucida::io::assimp
