#include "app/project/lights.h"

#include <glm/trigonometric.hpp>

namespace lucida {

Light light_from(const PunctualLight& light) {
  using enum PunctualLight::Kind;
  const float intensity = max_component(light.intensity);
  return {.kind = light.kind == kPoint  ? Light::Kind::kPoint
                  : light.kind == kSpot ? Light::Kind::kSpot
                                        : Light::Kind::kSun,
          .position = light.position,
          .direction = light.direction,
          .color = intensity > 0 ? light.intensity / intensity : vec3(1),
          .intensity = intensity,
          .inner_angle = glm::degrees(std::acos(light.cos_inner)),
          .outer_angle = glm::degrees(std::acos(light.cos_outer)),
          .range = is_finite(light.range) ? light.range : 0};
}

vec3 direction_of(const Light& light) {
  return light.direction == vec3(0) ? vec3(0, -1, 0) : vec3(normalize(glm::dvec3(light.direction)));
}

void add_light(Arrangement& arrangement, const Light& light) {
  using enum Light::Kind;
  const vec3 intensity = light.color * light.intensity;
  if (light.hidden || intensity == vec3(0)) return;
  if (light.kind == kSoft) {
    arrangement.spheres.push_back({.centre = light.position,
                                   .radius = light.radius,
                                   .material = static_cast<u32>(arrangement.materials.size())});
    // From every side a sphere is a disc of this area.
    arrangement.materials.push_back(
        {.base_color = vec3(0), .emission = intensity / (kPi * sqr(light.radius)), .double_sided = false});
    return;
  }
  arrangement.lights.push_back(
      {.kind = light.kind == kPoint  ? PunctualLight::Kind::kPoint
               : light.kind == kSpot ? PunctualLight::Kind::kSpot
                                     : PunctualLight::Kind::kDirectional,
       .position = light.position,
       .direction = direction_of(light),
       .intensity = intensity,
       .cos_inner = std::cos(glm::radians(glm::min(light.inner_angle, light.outer_angle))),
       .cos_outer = std::cos(glm::radians(light.outer_angle)),
       .range = light.range > 0 && light.kind != kSun ? light.range : kInfinity});
}

}  // namespace lucida
