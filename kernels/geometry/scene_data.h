// A scene as plain arrays in host memory: what the readers fill in and the renderer uploads.
#pragma once

#include <string>
#include <vector>

#include <glm/mat4x4.hpp>

#include "kernels/core/pixels.h"
#include "kernels/light/punctual_light.h"
#include "kernels/material/material.h"
#include "kernels/mesh/mesh.h"
#include "kernels/texture/texture_lookup.h"

namespace lucida {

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
