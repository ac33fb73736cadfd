// The editable fields of poses, materials and lights. Each is declared once, and its widget, range, tooltip,
// reset and JSON all come from that.
#pragma once

#include <vector>

#include "app/base/field.h"
#include "app/project/edits.h"
#include "kernels/material/material.h"

namespace lucida {

/// A material with its emission taken apart into a colour and a strength.
struct MaterialForm : Material {
  MaterialForm() = default;
  explicit MaterialForm(const Material& material);

  vec3 emission_color{1};
  float emission_strength = 0;
  /// The slots that have a texture in the file, whether or not it is switched on.
  u32 file_maps = 0;
};

const std::vector<Field<Pose>>& pose_fields();
const std::vector<Field<MaterialForm>>& material_fields();
const std::vector<Field<Light>>& light_fields();

Material changed(const Material& material, const Changes& changes);

}  // namespace lucida
