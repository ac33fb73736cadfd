// Runs assimp on a file in memory, and turns what it finds into a Scene.
#pragma once

#include "app/scene/imported/classic_material.h"
#include "app/scene/load.h"

namespace lucida::imported {

/// In degrees: rounds scans and tessellated curves, and leaves an icosahedron (41.8) faceted.
constexpr float kDefaultCrease = 40;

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
  /// Otherwise materials are found here by the name that assimp has for them, or are `fallback`.
  std::map<std::string, ClassicMaterial> materials;
  ClassicMaterial fallback;
};

/// Adds to `scene`, which may already hold warnings.
Scene import_scene(const Import& import, const LoadOptions& options, Scene scene);

}  // namespace lucida::imported
