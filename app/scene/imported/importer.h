// Runs assimp on a file in memory, and turns what it finds into a Scene.
#pragma once

#include "app/scene/imported/classic_material.h"
#include "app/scene/load.h"
#include "app/scene/prepare/mesh_ops.h"

namespace lucida::imported {

struct Import {
  std::span<const u8> file;
  /// The extension that picks assimp's parser.
  std::string format;
  std::filesystem::path folder;
  /// For meshes without normals; 0 leaves them flat.
  float crease_degrees = 0;
  bool keep_normals = true;
  /// Take materials from assimp, and vertex colours as linear.
  bool authored = false;
  /// Otherwise materials are found here by the name that assimp has for them.
  std::map<std::string, ClassicMaterial> materials;
};

/// Adds to `scene`, which may already hold warnings.
Scene import_scene(const Import& import, const LoadOptions& options, Scene scene);

}  // namespace lucida::imported
