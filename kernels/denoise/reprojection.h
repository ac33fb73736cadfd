// The denoiser's temporal stage: finds each pixel's surface in the previous view, and blends in its light.
#pragma once

#include "kernels/camera/lens.h"
#include "kernels/denoise/denoiser.h"
#include "kernels/denoise/denoiser_planes.h"

namespace lucida::kernels::denoising {

/// What is kept of a view.
struct Memory {
  Lights lights;
  Shapes shapes;
  /// How many samples each light is worth.
  float* samples;
};

struct Reproject {
  /// The past counts for no more samples than this, so that reflections do not trail.
  static constexpr float kMostSamples = 8;
  /// In variances. Light that has changed by more, as a highlight does, is left behind.
  static constexpr float kExpectedChange = 6;

  const float* counts;
  Shapes shapes;
  Slopes slopes;
  Lights lights;
  Lens lens;
  /// Has no pixels if there was no previous view.
  Lens previous_lens;
  Memory previous;
  Memory current;

  struct Recalled {
    vec4 light{0};
    float samples = 0;
  };

  /// Bilinear, among those of the four nearest pixels that showed the same surface.
  LUCIDA_HD Recalled recall(ivec2 pixel, vec4 shape, vec2 slope) const {
    const ivec2 size = previous_lens.size();
    const vec3 seen = previous_lens.locate(lens.point(vec2(pixel) + 0.5F, fabsf(shape.w)));
    if (!(seen.z > 0 && seen.x > 0 && seen.y > 0 && seen.x < size.x && seen.y < size.y)) return {};
    const vec4 expected(vec3(shape), copysignf(seen.z, shape.w));
    const float coarseness = glm::max(static_cast<float>(lens.size().y) / static_cast<float>(size.y), 1.0F);
    const vec2 position = vec2(seen) - 0.5F;
    Recalled sum;
    float total = 0;
    for (int corner = 0; corner < 4; ++corner) {
      const ivec2 p = ivec2(position + 1.0F) - ivec2(corner % 2, corner / 2);
      const vec2 nearness = 1.0F - abs(vec2(p) - position);
      const std::ptrdiff_t i = index_of(glm::clamp(p, ivec2(0), size - 1), size);
      const float weight = nearness.x * nearness.y *
                           falloff(shape_difference(expected, slope, previous.shapes[i], vec2(coarseness)));
      sum.light += weight * previous.lights[i];
      sum.samples += weight * fminf(previous.samples[i], kMostSamples);
      total += weight;
    }
    if (!(total > 0.01F)) return {};
    // A coarser view spread each of its samples over several of these pixels.
    return {sum.light / total, sum.samples / glm::max(total, 0.25F) / sqr(coarseness)};
  }

  LUCIDA_HD void operator()(std::size_t index) const {
    const auto i = static_cast<int>(index);
    const vec4 shape = shapes[i];
    vec4 light = lights[i];
    float samples = counts[i];
    const float need = 1 - samples / DenoiserHistory::kSamples;
    if (need > 0 && shape.w != 0 && previous_lens.size().x > 0) {
      const Recalled past = recall({i % lens.size().x, i / lens.size().x}, shape, slopes[i]);
      const float weight =
          need * past.samples * falloff(light_difference(light, past.light) / kExpectedChange);
      if (weight > 0) {
        samples += weight;
        const float share = weight / samples;
        light = vec4(glm::mix(vec3(light), vec3(past.light), share),
                     sqr(1 - share) * light.w + sqr(share) * past.light.w);
        lights.set(i, light);
      }
    }
    current.lights.set(i, light);
    current.shapes.set(i, shape);
    current.samples[i] = samples;
  }
};

}  // namespace lucida::kernels::denoising
