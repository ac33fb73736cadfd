// The state of a path between two vertices, and what shading a vertex gives back.
#pragma once

#include "kernels/camera/sampler.h"
#include "kernels/core/ray.h"
#include "kernels/integrator/lookahead.h"
#include "kernels/material/scattering.h"

namespace lucida::kernels {

/// What a path remembers of its last vertex.
struct alignas(16) PathHistory {
  /// The material's, of the direction it took, over the probability that a light was sampled there too.
  float pdf = kDeltaPdf;
  /// The indirect light that the guiding cache expects its pixel to get; 0 until it has met a cell.
  float expected = 0;
  /// Where lights were sampled from there, as Receiver::at() takes it.
  u32 hemisphere = kNone;
  /// The material of the solid that it is in, plus one; 0 outside.
  u32 inside : 30 = 0;
  /// It has met the surface that its AOVs describe.
  u32 has_aovs : 1 = 0;
  /// It has been narrowed to one wavelength.
  u32 dispersed : 1 = 0;
};

struct PathState {
  Ray ray;
  vec3 throughput{1};
  PathHistory history;
  Sampler sampler;
  /// The scattering events before this vertex.
  int bounce = 0;
  /// Always null on a GPU.
  const Lookahead* ahead = nullptr;

  /// This vertex's random numbers for one decision.
  LUCIDA_HD vec2 draw(Draw decision) const {
    return ahead != nullptr && RunDraws::has(decision) ? ahead->draws->get(decision, ahead->lane)
                                                       : sampler(decision, bounce);
  }

  /// Where its ray has hit.
  LUCIDA_HD Surface surface(const SceneView& scene, const InstanceHit& found) const {
    return ahead != nullptr ? *ahead->surface : Surface(scene, found, ray);
  }
};

/// The outcome of next-event estimation.
struct DirectLight {
  Ray shadow_ray;
  /// Counts if nothing blocks the shadow ray. Zero if there is no such ray.
  vec3 unshadowed{0};
  /// What it would bring from the environment or a sun, if there were no scene or fog.
  vec3 open{0};

  LUCIDA_HD bool casts_shadow() const { return unshadowed != vec3(0); }
};

/// Light is weighted as it counts for the pixel. Functions fill one in rather than return it: on a CPU,
/// copying what has just been written piece by piece stalls the loads.
struct VertexResult {
  vec3 emitted{0};
  DirectLight direct;
  bool continues = false;
  /// Of a camera ray.
  float alpha = 1;
};

}  // namespace lucida::kernels
