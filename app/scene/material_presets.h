// Ready-made looks for a material.
#pragma once

#include <string>
#include <vector>

#include "app/base/field.h"
#include "kernels/material/material.h"

namespace lucida::scene {

const std::vector<std::string>& material_preset_names();

/// The changes that give `original`, a material of the file, the look of that preset. Paints and plastics
/// keep the colour and its texture that it has with `current`, and all keep its bumps and cut-outs.
Changes material_preset(std::size_t preset, const kernels::Material& original, const Changes& current);

}  // namespace lucida::scene
