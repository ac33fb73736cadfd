// The pictures and the pattern that the user has put on a material, and how they lie on a surface.
#pragma once

#include <array>
#include <string>

#include "app/scene/patterns.h"
#include "kernels/material/material.h"

namespace lucida::scene {

/// Its texture is sRGB-encoded.
inline bool holds_color(kernels::Map slot) {
  using enum kernels::Map;
  return slot == kBaseColorMap || slot == kEmissionMap || slot == kSpecularColorMap ||
         slot == kSheenColorMap || slot == kDiffuseTransmissionColorMap;
}

enum class Mapping : u8 { kAuto, kUv, kBox };

/// The file's own textures keep their places.
struct Texturing {
  /// Paths, by slot. They go before the pattern.
  std::array<std::string, kernels::kMapCount> pictures;
  Pattern pattern = Pattern::kNone;
  /// Of one tile: its pixels each way, and its share of `object_size`.
  int pattern_pixels = 1024;
  float pattern_share = 1;
  /// Bit m is set if slot m shows a picture or the pattern.
  u32 slots = 0;

  Mapping mapping = Mapping::kAuto;
  float tiling = 1;
  /// Multiplies a tile's height.
  float stretch = 1;
  /// Degrees counter-clockwise.
  float rotation = 0;
  /// In tiles.
  vec2 offset{0};
  /// In scene units; 0 until it has been measured.
  float object_size = 0;

  /// It is projected from six sides even onto a mesh that has UVs.
  bool is_boxed() const {
    return mapping == Mapping::kBox || (mapping == Mapping::kAuto && pattern != Pattern::kNone);
  }
};

}  // namespace lucida::scene
