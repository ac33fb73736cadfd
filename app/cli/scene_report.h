// What `lucida info` says of a scene.
#pragma once

#include <string>
#include <vector>

#include "app/project/document.h"
#include "app/scene/origin.h"
#include "kernels/core/bounds.h"

namespace lucida::cli {

struct NodeReport {
  std::string name;
  /// The names from the top of the scene down, joined by '/', but for the opened model's root.
  std::string path;
  u32 depth = 0;
  /// Its own, with those of its parts, unless they are hidden.
  u64 triangles = 0;
  bool hidden = false;
};

/// Hidden nodes count for nothing. A soft light counts as a sphere with a material that emits.
struct SceneReport {
  std::string source;
  u64 triangles = 0;
  /// As the files have them. Their splats count among the triangles.
  u64 points = 0;
  std::size_t meshes = 0;
  std::size_t instances = 0;
  std::size_t spheres = 0;
  std::size_t materials = 0;
  /// Of the files' materials.
  std::vector<std::string> material_names;
  std::size_t images = 0;
  std::size_t punctual_lights = 0;
  /// Rectangles and discs. A soft light counts as an emissive sphere.
  std::size_t area_lights = 0;
  /// Instances and spheres whose material emits light.
  std::size_t emitters = 0;
  std::vector<scene::NamedCamera> cameras;
  /// Of the opened model.
  std::vector<std::string> variants;
  /// Of every model.
  std::vector<scene::Clip> clips;
  Bounds bounds;
  /// What the bounds and the cameras are measured from.
  glm::dvec3 origin{0};
  /// Each is followed by those under it.
  std::vector<NodeReport> nodes;
  std::vector<std::string> warnings;

  glm::dvec3 absolute(vec3 point) const { return scene::absolute(point, origin); }
};

/// Of a loaded document, at its scene.time.
SceneReport scene_report(const project::Document& document);

}  // namespace lucida::cli
