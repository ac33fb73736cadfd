// A scene's surfaces as kernels see them: pointers into a Device's memory, passed by value.
#pragma once

#include "kernels/core/view.h"
#include "kernels/geometry/geometry.h"
#include "kernels/material/albedo_tables.h"
#include "kernels/material/material.h"
#include "kernels/texture/texture.h"

namespace lucida::kernels {

/// In Face::tag: the face has vertex normals, and below that bit its material.
constexpr u32 kSmoothFace = 1U << 27;
constexpr u32 kMaterialBits = kSmoothFace - 1;

struct SceneView {
  const Vertex* vertices;
  const Face* faces;
  const Instance* instances;
  /// An instance's material replaces that of its faces.
  const u32* instance_materials;
  View<const Sphere> spheres;

  // By vertex. Each is null if no mesh has it.
  const vec2* uvs[2];
  const vec4* tangents;
  const vec4* colors;

  const Material* materials;
  const TextureView* textures;
  AlbedoTables tables;

  /// The bounding sphere.
  vec3 centre;
  float radius;
  /// With a cutaway, the faces that are culled for this eye are open to every ray, so light enters a room.
  vec3 eye;
  bool cutaway;
};

}  // namespace lucida::kernels
