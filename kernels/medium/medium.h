// Homogeneous media: how far light gets, and where it turns.
#pragma once

#include "kernels/core/sampling.h"
#include "kernels/material/material.h"
#include "kernels/material/scattering.h"

namespace lucida::kernels {

LUCIDA_HD vec3 transmittance(const Medium& medium, float distance) {
  return glm::exp(-(medium.absorption + medium.scattering) * glm::min(distance, 1e30F));
}

struct Flight {
  bool scattered;
  float distance;
  vec3 weight;
};

/// Flies until the light scatters or reaches `limit`. The distance follows the scattering coefficient of one
/// colour channel, picked by its share of the throughput and weighted against the other two.
LUCIDA_HD Flight sample_flight(const Medium& medium, float limit, vec3 throughput, vec2 u) {
  if (max_component(medium.scattering) == 0) return {false, limit, transmittance(medium, limit)};
  const vec3 probabilities = throughput / (3 * average(throughput));
  const float rate = u.y < probabilities.x       ? medium.scattering.x
                     : u.y < 1 - probabilities.z ? medium.scattering.y
                                                 : medium.scattering.z;
  const float flown = rate > 0 ? -logf(1 - u.x) / rate : kInfinity;
  const bool scattered = flown < limit;
  const float distance = glm::min(scattered ? flown : limit, 1e30F);
  const vec3 event = scattered ? medium.scattering : vec3(1);
  const float pdf = dot(probabilities, event * glm::exp(-medium.scattering * distance));
  return {scattered, distance, pdf > 0 ? event * transmittance(medium, distance) / pdf : vec3(0)};
}

/// The Henyey-Greenstein phase function for light that travels along `forward`.
struct Phase {
  vec3 forward;
  float g;

  static LUCIDA_HD bool spreads() { return true; }

  LUCIDA_HD Scattering evaluate(vec3 wi) const {
    const float d = 1 + g * g - 2 * g * dot(forward, wi);
    const float density = (1 - g * g) * kInvPi / (4 * d * sqrtf(d));
    return {vec3(density), density};
  }

  LUCIDA_HD ScatterSample sample(vec2 u) const {
    const float s = 2 * u.x - 1;
    const float cosine = fabsf(g) < 1e-3F ? s : (1 + g * g - sqr((1 - g * g) / (1 + g * s))) / (2 * g);
    const vec3 wi =
        Frame::around(forward).to_world({safe_sqrt(1 - sqr(cosine)) * sample_circle(u.y), cosine});
    return {normalize(wi), vec3(1), evaluate(wi).pdf};
  }
};

}  // namespace lucida::kernels
