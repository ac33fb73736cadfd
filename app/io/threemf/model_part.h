// One ".model" file of a 3MF package, as it is written: its objects, their properties, and the build.
#pragma once

#include <map>

#include "app/io/threemf/properties.h"

namespace lucida::io::threemf {

/// A component of an object, or an item of the build.
struct Component {
  /// Of the model part that has the object; empty for this one.
  std::string path;
  u32 object = 0;
  glm::dmat4x3 transform{1};
};

/// A group of properties, and an entry of it for each corner.
struct TriangleProperties {
  u32 group = kNone;
  uvec3 entries{0};

  bool operator==(const TriangleProperties&) const = default;
};

struct Object {
  std::string name;
  std::vector<glm::dvec3> vertices;
  std::vector<uvec3> triangles;
  /// For the triangles that name none.
  TriangleProperties usual;
  /// By triangle, up to the last that has others than the usual.
  std::vector<TriangleProperties> properties;
  /// By triangle: what a slicer's brush left on it. See paint.h.
  std::map<u32, std::string> paint;
  std::vector<Component> components;
};

struct ModelPart {
  double metres_per_unit = 0.001;
  std::map<u32, Object> objects;
  Properties properties;
  std::vector<Component> build;
};

/// Warns in `asset` of shapes that are not meshes.
ModelPart read_model_part(const std::string& name, std::span<const u8> xml, Loading& loading, Asset& asset);

}  // namespace lucida::io::threemf
