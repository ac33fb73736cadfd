// Ready-made materials, which projects store by name.
#pragma once

#include <string>
#include <vector>

#include "app/scene/fields.h"

namespace lucida::scene {

struct MaterialPreset {
  /// In lower case, as projects hold it.
  std::string name;
  std::string_view shelf;
  /// Its medium is that of an object whose size is 1.
  kernels::Material material;
  Pattern pattern = Pattern::kNone;
  /// The share of the object's size that a tile covers.
  float tile = 1;
  /// It takes its colour, and the texture of that, from the material that it replaces.
  bool keeps_color = false;
};

/// Those of a shelf are together.
const std::vector<MaterialPreset>& material_library();
/// Null if there is none of that name.
const MaterialPreset* find_preset(std::string_view name);

/// A file's material as the preset makes it. It keeps its cut-outs and sides, and its bumps if the preset has
/// no pattern.
MaterialForm preset_form(const MaterialPreset& preset, const kernels::Material& original, float object_size);
/// The changes that choose the preset, with those of `current` that concern what it keeps.
Changes with_preset(const MaterialPreset& preset, const Changes& current);

}  // namespace lucida::scene
