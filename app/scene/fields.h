// The editable fields of poses, materials, lights and labels. Each is declared once, and its widget, range,
// tooltip, reset and JSON all come from that.
#pragma once

#include <vector>

#include "app/base/field.h"
#include "app/scene/label.h"
#include "app/scene/light.h"
#include "app/scene/pose.h"
#include "app/scene/texturing.h"

namespace lucida::scene {

/// Far beyond any scene, yet its square is still a float.
constexpr double kFar = 1e12;

constexpr const char* kNoPreset = "none";
/// Of the material fields that choose a preset, pictures and textures.
constexpr std::string_view kSourcesGroup = "Sources";

/// A material with its emission taken apart into a colour and a strength, and what the user has put on it.
/// Its map_mask covers those textures too.
struct MaterialForm : kernels::Material {
  MaterialForm() = default;
  explicit MaterialForm(const kernels::Material& material);

  vec3 emission_color{1};
  float emission_strength = 0;
  /// The slots that have a texture, whether or not it is switched on.
  u32 filled_maps = 0;
  /// The library's material that it starts from.
  std::string preset = kNoPreset;
  Texturing texturing;
};

struct SlotName {
  const char* key;
  const char* label;
};
/// By kernels::Map.
const std::array<SlotName, kernels::kMapCount>& slot_names();
inline std::string picture_key(kernels::Map slot) { return std::string(slot_names()[slot].key) + "_picture"; }
inline std::string texture_key(kernels::Map slot) { return std::string(slot_names()[slot].key) + "_texture"; }
inline bool is_picture_path(std::string_view text) { return !text.empty(); }

const std::vector<Field<Pose>>& pose_fields();
const std::vector<Field<MaterialForm>>& material_fields();
const std::vector<Field<Light>>& light_fields();
const std::vector<Field<Label>>& label_fields();

/// What the changes start from: the preset that they name, or else the file's material.
MaterialForm base_form(const kernels::Material& original, const Changes& changes);
MaterialForm material_form(const kernels::Material& original, const Changes& changes);
/// With the file's textures alone.
kernels::Material changed(const kernels::Material& original, const Changes& changes);

/// Each value in its field's range.
template <class T>
Changes clamped_changes(Changes changes, const Fields<T>& fields) {
  for (const Field<T>& field : fields) {
    if (const auto found = changes.find(field.spec.key); found != changes.end())
      found->second = clamped(field.spec, found->second);
  }
  return changes;
}

}  // namespace lucida::scene
