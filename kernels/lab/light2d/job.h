// A batch of samples for the 2D tracer's kernels, and the steps that those kernels share.
#pragma once

#include "kernels/core/atomics.h"
#include "kernels/lab/light2d/transport.h"

namespace lucida::lab::light2d {

constexpr int kDeepest = 16;

/// Adds samples to every pixel's sum.
struct Job {
  SceneView scene;
  Sampling sampling;
  u32 pixels;
  u32 first_sample, samples;
  int depth;
  vec4* sum;
  /// Counts the rays that were followed or, for kernels that fill a queue, queued.
  u64* counter;
};

LUCIDA_HD void add_light(vec4& sum, vec3 light) {
  if (max_component(light) == 0) return;
  for (int c = 0; c < 3; ++c) atomic_add(sum[c], light[c]);
}

/// The children of a step in the full tree: 0, 1 or 2.
LUCIDA_HD u32 child_count(const Step& step) { return step.ends ? 0 : step.reflectance < 1 ? 2 : 1; }

LUCIDA_HD void store_children(Step step, Ray* places) {
  step.reflected.weight *= step.reflectance;
  step.refracted.weight *= 1 - step.reflectance;
  if (child_count(step) > 0) places[0] = step.reflected;
  if (child_count(step) > 1) places[1] = step.refracted;
}

}  // namespace lucida::lab::light2d
