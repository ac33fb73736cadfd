// A scene as plain arrays in host memory: what the readers fill in and the renderer uploads.
#pragma once

#include <string>
#include <vector>

#include <glm/mat3x2.hpp>
#include <glm/mat4x4.hpp>

#include "kernels/core/pixels.h"
#include "kernels/material/material.h"

namespace lucida {

enum class Wrap : u8 { kRepeat, kClamp, kMirror };

/// An image and the way to look it up. UV (0, 0) is the image's top left corner, as in glTF.
struct Texture {
  u32 image = 0;
  /// The colour channels are sRGB-encoded; alpha never is.
  bool srgb = false;
  bool nearest = false;
  Wrap wrap_u = Wrap::kRepeat;
  Wrap wrap_v = Wrap::kRepeat;
  /// 0 or 1.
  u32 uv_set = 0;
  /// Looks up transform * (u, v, 1).
  glm::mat3x2 transform{1};
};

/// Indexed triangles, counter-clockwise seen from the front. Every attribute is empty or one per position.
struct Mesh {
  std::vector<vec3> positions;
  std::vector<uvec3> triangles;
  /// Without normals the mesh is flat-shaded.
  std::vector<vec3> normals;
  /// The bitangent is cross(normal, tangent.xyz) * tangent.w. Normal maps and anisotropy need tangents.
  std::vector<vec4> tangents;
  std::vector<vec2> uvs[2];
  /// Linear RGBA; multiplies base colour and alpha.
  std::vector<vec4> colors;
};

/// A mesh placed in the world. A mirroring transform keeps the front faces in front.
struct SceneInstance {
  std::string name;
  u32 mesh = 0;
  u32 material = 0;
  glm::mat4 transform{1};
  /// How far it moves while the shutter is fully open.
  vec3 motion{0};
  bool hidden = false;

  bool operator==(const SceneInstance&) const = default;
};

struct SceneSphere {
  vec3 centre{0};
  float radius = 1;
  /// How far it moves while the shutter is fully open.
  vec3 motion{0};
  u32 material = 0;
  bool hidden = false;

  bool operator==(const SceneSphere&) const = default;
};

/// A light with no area.
struct PunctualLight {
  enum class Kind : u32 { kPoint, kSpot, kDirectional };

  Kind kind = Kind::kPoint;
  vec3 position{0};
  /// The unit direction in which the light travels.
  vec3 direction{0, -1, 0};
  /// Radiant intensity, or irradiance for a directional light, in the units of Material::emission.
  vec3 intensity{1};
  /// A spot is at full strength inside the first cone and dark outside the second.
  float cos_inner = 1;
  float cos_outer = 0.70710678F;
  /// The light fades to nothing at this distance.
  float range = kInfinity;

  bool operator==(const PunctualLight&) const = default;
};

/// The part of a scene that edits change. It is small, and changing it builds no mesh's tree again. An edit
/// keeps the number of instances and their meshes; spheres, materials and lights may come and go.
struct Arrangement {
  std::vector<SceneInstance> instances;
  std::vector<SceneSphere> spheres;
  std::vector<Material> materials;
  std::vector<PunctualLight> lights;

  bool operator==(const Arrangement&) const = default;
};

struct SceneData : Arrangement {
  std::vector<Mesh> meshes;
  std::vector<Texture> textures;
  std::vector<Image8> images;
};

}  // namespace lucida
