#include "app/io/builtin/textures.h"

#include "kernels/core/color.h"
#include "kernels/core/hash.h"
#include "kernels/exec/parallel.h"

namespace lucida::io::builtin {
namespace {

constexpr int kTiles = 4;
constexpr int kTileTexels = 256;

/// Smoothly interpolated random values in [0, 1), at non-negative coordinates.
float value_noise(vec2 p, u32 seed) {
  const vec2 cell = glm::floor(p);
  const vec2 w = glm::smoothstep(0.0F, 1.0F, p - cell);
  const auto corner = [&](u32 dx, u32 dy) {
    return unit_float(hash32(hash32(seed, static_cast<u32>(cell.x) + dx), static_cast<u32>(cell.y) + dy));
  };
  return glm::mix(glm::mix(corner(0, 0), corner(1, 0), w.x), glm::mix(corner(0, 1), corner(1, 1), w.x), w.y);
}

float turbulence(vec2 p, u32 seed) {
  float sum = 0;
  for (u32 octave = 0; octave < 5; ++octave) {
    const auto frequency = static_cast<float>(1U << octave);
    sum += value_noise(p * frequency, hash32(seed, octave)) / frequency;
  }
  return sum;
}

/// `p` runs from 0 to 1 across the tile.
vec3 tile_color(ivec2 tile, vec2 p) {
  const u32 seed = tile.y * kTiles + tile.x;
  const float grain = 2 * kPi * unit_float(hash32(seed + 1));
  const float phase = 4 * dot(p, vec2(std::cos(grain), std::sin(grain))) + 4 * turbulence(2.5F * p, seed);
  const float vein = std::pow(1 - std::abs(std::sin(phase)), 5.0F);
  const vec3 stone = (tile.x + tile.y) % 2 == 0 ? glm::mix(vec3(0.02F, 0.024F, 0.03F), vec3(0.09F), vein)
                                                : glm::mix(vec3(0.56F, 0.54F, 0.5F), vec3(0.3F), vein);
  const vec2 to_edge = glm::min(p, 1.0F - p);
  return glm::mix(vec3(0.1F), stone, glm::smoothstep(0.002F, 0.008F, glm::min(to_edge.x, to_edge.y)));
}

/// `color` takes the position of a texel's centre, from 0 to 1.
template <class Color>
Image8 painted(int side, const Color& color) {
  Image8 image{ivec2(side)};
  const auto encode = [](float c) { return static_cast<u8>(std::lround(255 * linear_to_srgb(clamp01(c)))); };
  parallel_for(image.pixels.size(), [&](std::size_t i) {
    const vec3 c = color((vec2(i % side, i / side) + 0.5F) / static_cast<float>(side));
    image.pixels[i] = {encode(c.x), encode(c.y), encode(c.z), 255};
  });
  return image;
}

}  // namespace

Image8 marble_tiles() {
  return painted(kTiles * kTileTexels,
                 [](vec2 p) { return tile_color(p * float{kTiles}, glm::fract(p * float{kTiles})); });
}

Image8 oak_planks() {
  return painted(1536, [](vec2 p) {
    const auto plank = static_cast<u32>(6 * p.y);
    const float across = glm::fract(6 * p.y);
    const float rings = glm::fract(5 * across + 3.5F * turbulence({2.5F * p.x, 1.5F * across}, plank));
    const float fibres = value_noise({30 * p.x, 130 * across}, plank);
    const vec3 wood =
        glm::mix(vec3(0.62F, 0.53F, 0.43F), vec3(0.42F, 0.31F, 0.21F), 0.45F * rings * rings + 0.4F * fibres);
    return wood * (0.85F + 0.25F * unit_float(hash32(plank + 3))) *
           glm::mix(0.15F, 1.0F, glm::smoothstep(0.003F, 0.014F, glm::min(across, 1 - across)));
  });
}

Image8 mosaic(vec3 color) {
  return painted(512, [color](vec2 p) {
    const glm::uvec2 tile = 16.0F * p;
    const vec2 to_edge = 0.5F - abs(glm::fract(16.0F * p) - 0.5F);
    const vec3 glaze = glm::pow(color, vec3(0.8F + 0.4F * unit_float(hash32(tile.x, tile.y))));
    return glm::mix(vec3(0.22F), glaze, glm::smoothstep(0.02F, 0.06F, glm::min(to_edge.x, to_edge.y)));
  });
}

}  // namespace lucida::io::builtin
