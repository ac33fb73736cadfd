// What the user has changed in a scene, as differences from the file that it was loaded from.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/base/field.h"

namespace lucida {

/// Names an object, material or light of the file in a way that outlasts the file being saved again.
struct Reference {
  std::string name;
  /// How many things of this name come before it.
  u32 occurrence = 0;
  /// Its place in a list that had `among` things. This finds it once it has been renamed.
  u32 position = 0;
  u32 among = 0;

  bool operator==(const Reference&) const = default;
};

/// Scales along the object's own axes, rotates about the world's, then moves.
struct Pose {
  vec3 move{0};
  /// Degrees about Z, then X, then Y.
  vec3 rotate{0};
  vec3 scale{1};

  bool operator==(const Pose&) const = default;
};

/// The material of one of an object's parts.
struct PartEdit {
  /// Another of the file's materials.
  std::optional<Reference> material;
  /// If set, the part has a copy of its material with these changes, and not those that others share.
  std::optional<Changes> own;

  bool operator==(const PartEdit&) const = default;
};

struct ObjectEdit {
  Reference object;
  Pose pose;
  /// What it turns and scales about, in its mesh's coordinates. Unset, it is the centre of its bounds.
  std::optional<vec3> pivot;
  bool hidden = false;
  std::map<u32, PartEdit> parts;

  bool operator==(const ObjectEdit&) const = default;
};

struct MaterialEdit {
  Reference material;
  Changes changes;

  bool operator==(const MaterialEdit&) const = default;
};

/// A light as users describe it.
struct Light {
  /// In the order of the "kind" field's choices. kSoft is a glowing sphere.
  enum class Kind { kPoint, kSpot, kSun, kSoft };

  Kind kind = Kind::kPoint;
  bool hidden = false;
  /// For a sun, only where its icon is.
  vec3 position{0};
  /// In which the light travels; of any length.
  vec3 direction{0, -1, 0};
  vec3 color{1};
  /// Irradiance at unit distance, or everywhere for a sun.
  float intensity = 1;
  float radius = 0.1F;
  /// Degrees from a spot's axis.
  float inner_angle = 20;
  float outer_angle = 30;
  /// 0 is endless.
  float range = 0;

  bool operator==(const Light&) const = default;
};

/// A change to one of the file's lights.
struct LightEdit {
  Reference light;
  Changes changes;
  bool removed = false;

  bool operator==(const LightEdit&) const = default;
};

struct AddedLight {
  std::string name;
  Light light;

  bool operator==(const AddedLight&) const = default;
};

/// Edits that fit nothing in the loaded scene stay here, and take effect again once they do.
struct SceneEdits {
  std::vector<ObjectEdit> objects;
  std::vector<MaterialEdit> materials;
  std::vector<LightEdit> lights;
  std::vector<AddedLight> added_lights;

  bool empty() const {
    return objects.empty() && materials.empty() && lights.empty() && added_lights.empty();
  }
  bool operator==(const SceneEdits&) const = default;
};

}  // namespace lucida
