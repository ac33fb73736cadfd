// A scene as kernels see it: pointers into a Device's memory, passed by value.
#pragma once

#include "kernels/accel/geometry.h"
#include "kernels/core/view.h"
#include "kernels/light/light_tree.h"
#include "kernels/material/albedo_tables.h"
#include "kernels/texture/texture.h"

namespace lucida {

/// In Face::tag: the face has vertex normals, and below that bit its material.
constexpr u32 kSmoothFace = 1U << 27;
constexpr u32 kMaterialBits = kSmoothFace - 1;

/// A face or a sphere that is sampled as a light, named as a hit names it.
struct alignas(8) Emitter {
  u32 primitive;
  u32 instance;

  LUCIDA_HD u64 key() const { return u64{instance} << 32 | primitive; }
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

  /// The tree's lights are the emitters, then the point and spot lights.
  LightTreeView light_tree;
  /// Sorted by key().
  View<const Emitter> emitters;
  const PunctualLight* local_lights;
  View<const PunctualLight> distant_lights;

  /// The bounding sphere.
  vec3 centre;
  float radius;
};

}  // namespace lucida
