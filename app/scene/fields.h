// The editable fields of poses, materials and lights. Each is declared once, and its widget, range, tooltip,
// reset and JSON all come from that.
#pragma once

#include <vector>

#include "app/base/field.h"
#include "app/scene/light.h"
#include "app/scene/pose.h"
#include "kernels/material/material.h"

namespace lucida::scene {

/// Far beyond any scene, yet its square is still a float.
constexpr double kFar = 1e12;

/// A material with its emission taken apart into a colour and a strength.
struct MaterialForm : kernels::Material {
  MaterialForm() = default;
  explicit MaterialForm(const kernels::Material& material);

  vec3 emission_color{1};
  float emission_strength = 0;
  /// The slots that have a texture in the file, whether or not it is switched on.
  u32 file_maps = 0;
};

const std::vector<Field<Pose>>& pose_fields();
const std::vector<Field<MaterialForm>>& material_fields();
const std::vector<Field<Light>>& light_fields();

kernels::Material changed(const kernels::Material& material, const Changes& changes);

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
