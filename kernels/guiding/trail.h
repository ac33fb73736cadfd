// The steps of some paths, kept for the light field to learn from.
#pragma once

#include "kernels/core/vec.h"

namespace lucida {

/// Colours are averaged to one number. Light is weighted as it counts for the pixel.
struct alignas(16) TrailStep {
  static constexpr u32 kNoFacing = 7;

  vec3 position{0};
  /// On arrival.
  float throughput = 0;
  /// What the path had gathered before this step, and what it found emitted here.
  float before = 0;
  float emitted = 0;
  /// The density of the next ray, times its chance of surviving the roulette.
  float pdf = 0;
  /// That of the material alone, as the top half of a float.
  u32 material_pdf : 16 = 0;
  u32 bin : 8 = 0;
  /// See facing_of(). Only surfaces that spread light have one.
  u32 facing : 3 = kNoFacing;
  u32 continues : 1 = 0;
};

struct Trails {
  static constexpr int kSteps = 8;
  /// More teach nothing new.
  static constexpr u32 kMostTrails = 3U << 17;

  /// Step k of trail i is at k * count + i.
  TrailStep* steps = nullptr;
  /// All that each path gathered.
  float* totals = nullptr;
  u32 count = 0;
  /// Trails are kept of every so many pixels, from this sample on, as batches number them. It may have
  /// wrapped below 0.
  u32 stride = 1;
  u32 first_sample = 0;
  u32 samples = 0;
  u32 trails_a_sample = 0;

  /// kNone if this path keeps none.
  LUCIDA_HD u32 trail(u32 pixel, u32 sample) const {
    if (sample - first_sample >= samples || pixel % stride != 0) return kNone;
    return (sample - first_sample) * trails_a_sample + pixel / stride;
  }

  LUCIDA_HD TrailStep& step(u32 trail, int k) const { return steps[k * count + trail]; }

  /// The step for the integrator to fill in; null if it is not kept.
  LUCIDA_HD TrailStep* begin_step(u32 trail, int bounce, vec3 throughput, vec3 gathered) const {
    if (trail == kNone || bounce >= kSteps) return nullptr;
    return &(step(trail, bounce) = {.throughput = average(throughput), .before = average(gathered)});
  }

  LUCIDA_HD void end(u32 trail, vec3 gathered) const {
    if (trail != kNone) totals[trail] = average(gathered);
  }
};

}  // namespace lucida
