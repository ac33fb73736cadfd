// Tells from a model's materials as a whole which way round its exporter meant transparency.
#pragma once

#include "app/io/phong/material.h"

namespace lucida::io {

/// `used` are the materials of the model's faces, each once. What it changes gets a warning in the asset.
void correct_opacity(std::span<PhongMaterial* const> used, Asset& asset);

}  // namespace lucida::io
