// The state of a path between two vertices, and what shading a vertex gives back.
#pragma once

#include "kernels/camera/sampler.h"
#include "kernels/core/ray.h"
#include "kernels/guiding/guiding_cell.h"
#include "kernels/integrator/interior.h"
#include "kernels/integrator/lookahead.h"
#include "kernels/integrator/settings.h"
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
  /// Interior::solid.
  u32 inside : 28 = 0;
  /// Its PathOptics are in the queue. Otherwise they are empty.
  u32 has_optics : 1 = 0;
  /// It has scattered in a dense medium, and only been mirrored since.
  u32 diffused : 1 = 0;
  /// It has met the surface that its AOVs describe.
  u32 has_aovs : 1 = 0;
  /// It has been narrowed to one wavelength.
  u32 dispersed : 1 = 0;
};

/// What only paths among nested solids or photons need to remember.
struct alignas(16) PathOptics {
  /// Interior::others.
  u64 other_solids = 0;
  /// The gathering_etendue() of its anchor; 0 if it has none.
  float anchor = 0;
  union {
    /// With an anchor: the steradians of the last mirror-like lobe since then; negative if there was none.
    float lobe;
    /// Without: the width and the angle of its pixel's ray cone, while it has met only mirrors.
    BfloatPair cone{};
  };

  LUCIDA_HD bool has_cone() const { return anchor == 0 && cone.bits != 0; }
  LUCIDA_HD bool empty() const { return other_solids == 0 && anchor == 0 && !has_cone(); }
  /// Photons could have come the way that it goes.
  LUCIDA_HD bool caustic() const { return anchor > 0 && lobe >= 0; }
};

struct PathState {
  Ray ray;
  vec3 throughput{1};
  PathHistory history;
  PathOptics optics;
  Sampler sampler;
  /// The scattering events before this vertex.
  int bounce = 0;
  /// Always null on a GPU.
  const Lookahead* ahead = nullptr;
  /// False where it is known, when compiling, that there is no guiding cache and that nothing trains one.
  bool guidable = true;

  LUCIDA_HD Interior interior() const { return {history.inside, optics.other_solids}; }
  LUCIDA_HD void enter(const Interior& interior) {
    history.inside = interior.solid;
    optics.other_solids = interior.others;
  }

  /// The samples that its pixel has had before it. Blurs narrow with that.
  LUCIDA_HD float age(const IntegratorSettings& settings) const {
    return settings.frame ? 0 : static_cast<float>(glm::max(static_cast<int>(sampler.sample()), 0));
  }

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
  /// What it would bring from the environment, a sun or a panel, if there were no scene or fog.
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
