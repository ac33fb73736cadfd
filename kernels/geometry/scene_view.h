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

/// The walls of a room that stand between it and a viewer outside are open, to light as well as to the
/// camera.
struct Cutaway {
  vec3 eye;
  /// Of the room's box, about the scene's centre. Zero if nothing is cut away.
  vec3 half_extent;
};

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
  Cutaway cutaway;
};

}  // namespace lucida::kernels
