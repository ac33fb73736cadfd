// Renders a scene through a Renderer, as the program does.
#pragma once

#include <gtest/gtest.h>

#include "app/render/renderer.h"
#include "tests/support/scene_builder.h"

namespace lucida::test {

/// From +Z, and unless `fov` is wider, seeing little more than the origin.
inline render::Settings looking_down_z(double fov = 0.1) {
  return {.render = {.max_bounces = 3, .guiding = false}, .camera = {.fov = fov}};
}

inline std::vector<vec4> pixels_after(const Device& device, render::Renderer& renderer, int samples) {
  while (renderer.stats().samples < samples)
    EXPECT_EQ(renderer.advance(kInfinity, samples).nonfinite_samples, 0U);
  return download(device, renderer.final_picture(nullptr).pixels);
}

inline std::vector<vec4> fresh_pixels(const Device& device, const scene::Scene& scene,
                                      const scene::Time& time, const render::Settings& settings, ivec2 size,
                                      int samples) {
  render::Renderer renderer(device);
  renderer.sync(scene, time);
  renderer.configure(settings, size);
  return pixels_after(device, renderer, samples);
}

inline float mean_red(const std::vector<vec4>& pixels) {
  double sum = 0;
  for (const vec4 pixel : pixels) sum += pixel.x;
  return static_cast<float>(sum / static_cast<double>(pixels.size()));
}

}  // namespace lucida::test
