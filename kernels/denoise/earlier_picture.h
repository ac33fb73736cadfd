// The last picture of a moving one, as the stages of the next frame read it.
#pragma once

#include "kernels/denoise/pixel_grid.h"
#include "kernels/film/gbuffer.h"

namespace lucida::kernels {

struct alignas(8) EarlierPixel {
  /// That of the nearest surface around it; infinite for the background.
  float depth;
  /// How many samples its colour is worth.
  float samples;
};

struct EarlierPicture {
  PixelGrid grid;
  const vec4* colors = nullptr;
  const EarlierPixel* pixels = nullptr;

  /// How many samples it has of what is at `position` and was `depth` away: none if that was out of view or
  /// hidden. `slope` is as in SurfaceSample.
  LUCIDA_HD float samples_at(vec2 position, float depth, float slope) const {
    if (!grid.holds(position)) return 0;
    const ivec2 corner(floor(position - 0.5F));
    float farthest = 0;
    for (int n = 0; n < 4; ++n)
      farthest = glm::max(farthest, pixels[grid.index(corner + ivec2(n % 2, n / 2))].depth);
    const bool hidden = depth > 0 ? farthest < 0.97F * depth - 3 * slope : farthest < kInfinity;
    return hidden ? 0 : pixels[grid.index(ivec2(position))].samples;
  }

  LUCIDA_HD vec4 color_at(vec2 position) const {
    const vec2 corner = floor(position - 0.5F);
    const vec4 across = cubic_weights(position.x - 0.5F - corner.x);
    const vec4 down = cubic_weights(position.y - 0.5F - corner.y);
    vec4 sum(0);
    vec4 low(kInfinity);
    vec4 high(-kInfinity);
#pragma unroll
    for (int y = 0; y < 4; ++y) {
#pragma unroll
      for (int x = 0; x < 4; ++x) {
        const vec4 color = colors[grid.index(ivec2(corner) + ivec2(x, y) - 1)];
        sum += across[x] * down[y] * color;
        if (x == 0 || y == 0 || x == 3 || y == 3) continue;
        low = glm::min(low, color);
        high = glm::max(high, color);
      }
    }
    // A little overshoot keeps thin lines sharp. More would be a dark ring around a lamp.
    return glm::clamp(sum, low - 0.15F * abs(low), high + 0.15F * abs(high));
  }

 private:
  /// Keys' cubic for the four pixels around a point that is `t` of the way from the second to the third.
  LUCIDA_HD static vec4 cubic_weights(float t) {
    // Sharper than Catmull and Rom's -0.5, since it is applied again and again.
    constexpr float kSlope = -0.7F;
    const auto inner = [](float x) { return 1 + x * x * ((kSlope + 2) * x - (kSlope + 3)); };
    return {kSlope * t * sqr(1 - t), inner(t), inner(1 - t), kSlope * (1 - t) * sqr(t)};
  }
};

}  // namespace lucida::kernels
