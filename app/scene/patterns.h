// The library's textures, which are made by code and tile without a seam. Any grain runs along U.
#pragma once

#include "kernels/core/pixels.h"
#include "kernels/material/material.h"

namespace lucida::scene {

enum class Pattern : u8 {
  kNone,
  kOak,
  kWalnut,
  kMaple,
  kCherry,
  kPine,
  kRosewood,
  kLeather,
  kLinen,
  kDenim,
  kCarbon,
  kBrushed,
  kHammered,
  kFlakes
};

/// For the slots of the same names. Each multiplies the material's factor.
struct PatternImages {
  /// sRGB.
  Image8 base_color;
  Image8 roughness;
  Image8 normal;

  const Image8& of(kernels::Map slot) const {
    return slot == kernels::kBaseColorMap ? base_color : slot == kernels::kNormalMap ? normal : roughness;
  }
};

PatternImages paint_pattern(Pattern pattern, int pixels);

}  // namespace lucida::scene
