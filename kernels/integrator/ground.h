// The ground plane, which is not in the BVH: every ray is tested against it.
#pragma once

#include "kernels/core/ray.h"
#include "kernels/integrator/settings.h"
#include "kernels/light/environment.h"
#include "kernels/light/lights_view.h"

namespace lucida::kernels {

/// Infinity if the ray does not come down on it.
LUCIDA_HD float ground_distance(const Ground& ground, const Ray& ray) {
  const float above = ray.origin.y - ground.height;
  const bool lands = ground.mode != Ground::Mode::kOff && above > 0 && ray.direction.y < -1e-9F;
  return lands ? above / -ray.direction.y : kInfinity;
}

/// Exactly on the plane, so that a ray from it cannot land on it again.
LUCIDA_HD vec3 ground_point(const Ground& ground, const Ray& ray, float distance) {
  const vec3 position = ray.origin + distance * ray.direction;
  return {position.x, ground.height, position.z};
}

/// The radiance of a white ground with nothing on it, under the environment and the distant lights.
LUCIDA_HD vec3 open_ground_radiance(const LightsView& lights, const EnvironmentView& environment) {
  vec3 sum = environment.scale * environment.overhead;
  for (std::size_t i = 0; i < lights.distant.size; ++i) {
    const PunctualLight& light = lights.distant[i];
    sum += light.intensity * (glm::max(-light.direction.y, 0.0F) * kInvPi);
  }
  return sum;
}

}  // namespace lucida::kernels
