// Picks a light and a direction to it, and gives the density of that choice for lights that a path hits.
#pragma once

#include "kernels/geometry/surface.h"
#include "kernels/light/environment.h"
#include "kernels/light/lights_view.h"
#include "kernels/material/scattering.h"

namespace lucida::kernels {

struct LightSample {
  vec3 direction{0, 0, 1};
  /// To a point just clear of the light.
  float distance = kInfinity;
  /// Radiance over density; zero if there is nothing to see.
  vec3 weight{0};
  /// Per steradian, or kDeltaPdf.
  float pdf = 0;
  /// 0 for the environment, 1 for a distant light and 2 for one of the tree.
  int kind = 0;
  /// Among the lights of that kind.
  u32 index = 0;
  /// An emitter's or a panel's projected area, or the solid angle that a distant light's sample stands for.
  float size = 0;
  bool panel = false;
};

/// The probability of each kind of light.
struct LightProbabilities {
  float environment;
  float distant;
  float tree;
};

// The fades are those that KHR_lights_punctual recommends.
LUCIDA_HD float range_fade(float distance, float range) { return clamp01(1 - sqr(sqr(distance / range))); }

/// For light that leaves in `direction`.
LUCIDA_HD float spot_fade(const AnalyticLight& light, vec3 direction) {
  if (light.kind != AnalyticLight::Kind::kSpot) return 1;
  return sqr(clamp01((dot(direction, light.direction) - light.cos_outer) /
                     glm::max(light.cos_inner - light.cos_outer, 1e-3F)));
}

LUCIDA_HD LightSample sample_distant(const AnalyticLight& light, vec2 u) {
  return {.direction = light.towards_sun(u),
          .weight = light.intensity,
          .pdf = light.size > 0 ? 1 / light.size : kDeltaPdf,
          .size = light.size};
}

/// The point of a panel that lies `distance` away in `direction`.
LUCIDA_HD LightSample panel_sample(const AnalyticLight& panel, vec3 direction, float distance) {
  const float cosine = -dot(direction, panel.direction);
  if (!(cosine > panel.cos_outer)) return {};
  const float pdf = sqr(distance) / (panel.size * cosine);
  return {.direction = direction,
          .distance = distance,
          .weight = panel.panel_radiance(cosine) / pdf,
          .pdf = pdf,
          .size = panel.size * cosine,
          .panel = true};
}

LUCIDA_HD LightSample sample_local(const AnalyticLight& light, vec3 p, vec2 u) {
  const vec3 span = (light.is_panel() ? light.panel_point(u) : light.position) - p;
  const float distance = length(span);
  if (!(distance > 0)) return {};
  const vec3 direction = span / distance;
  if (light.is_panel()) return panel_sample(light, direction, distance);
  const float fade = range_fade(distance, light.range) * spot_fade(light, -direction);
  return {direction, distance * 0.9999F, light.intensity * (fade / sqr(distance)), kDeltaPdf};
}

/// Of a whole emitter, seen from afar along `direction`.
LUCIDA_HD float projected_area(u32 primitive, const Surface& surface, vec3 direction) {
  return surface.area * ((primitive & kSphereBit) != 0 ? 0.25F : fabsf(dot(direction, surface.normal)));
}

/// 1 - cos of the cone that a sphere fills as seen from p; 0 from inside it.
LUCIDA_HD float cap_height(const Sphere& sphere, vec3 p, float time) {
  const float sine_squared = sqr(sphere.radius) / length_squared(sphere.centre_at(time) - p);
  return sine_squared < 1 ? sine_squared / (1 + sqrtf(1 - sine_squared)) : 0;
}

/// The density of a point on an emitter, per steradian at p, once that emitter is chosen.
LUCIDA_HD float emitter_pdf(const SceneView& scene, u32 primitive, const Surface& surface, vec3 p,
                            float time) {
  if ((primitive & kSphereBit) != 0) {
    const float height = cap_height(scene.spheres[primitive ^ kSphereBit], p, time);
    return height > 0 ? kInvPi / (2 * height) : 0;
  }
  const vec3 span = surface.position - p;
  return length_squared(span) / (surface.area * fabsf(dot(normalize(span), surface.normal)));
}

LUCIDA_HD LightSample sample_emitter(const SceneView& scene, Emitter emitter, vec3 p, float time, vec2 u) {
  const u32 primitive = emitter.primitive;
  const vec2 corner = sample_triangle(u);
  Hit hit{0, corner.x, corner.y, primitive};
  Ray ray{p, kInfinity, {0, 0, 1}, time};
  if ((primitive & kSphereBit) != 0) {
    const Sphere& sphere = scene.spheres[primitive ^ kSphereBit];
    const vec3 to_centre = sphere.centre_at(time) - p;
    const vec3 local = sample_cap(u, cap_height(sphere, p, time));
    const float distance = length(to_centre);
    ray.direction = Frame::around(to_centre / distance).to_world(local);
    hit.t =
        distance * local.z - safe_sqrt(sqr(sphere.radius) - sqr(distance) * (sqr(local.x) + sqr(local.y)));
  }
  const Surface surface(scene, {hit, emitter.instance}, ray);
  const float pdf = emitter_pdf(scene, primitive, surface, p, time);
  if (!(pdf > 0) || !is_finite(pdf)) return {};
  const vec3 span = surface.spawn_point(p - surface.position) - p;
  const vec3 direction = normalize(span);
  const Material& m = scene.materials[surface.material];
  return {.direction = direction,
          .distance = length(span),
          .weight = surface.emission(scene, m, -direction) * (surface.opacity(scene, m) / pdf),
          .pdf = pdf,
          .size = projected_area(primitive, surface, direction)};
}

/// With kEnvironmentOnly, the scene's own lights are not compiled in. `kinds` picks the kind of light. The
/// sample's pdf serves only for MIS, and is as if `probabilities` had, so that a path which hits a light need
/// not remember them.
template <bool kEnvironmentOnly>
LUCIDA_HD LightSample sample_light(const SceneView& scene, const LightsView& lights,
                                   const EnvironmentView& environment,
                                   const LightProbabilities& probabilities, vec3 kinds, vec3 p,
                                   u32 hemisphere, float time, vec2 u, float choice) {
  LightSample light;
  if (choose(kinds.x, choice) || kEnvironmentOnly) {
    const auto [direction, seen] = environment.sample(u, choice);
    light.direction = direction;
    if (!(seen.pdf > 0)) return {};
    light.weight = seen.radiance / (seen.pdf * kinds.x);
    light.pdf = seen.pdf * probabilities.environment;
    light.size = 1 / seen.pdf;
  } else if (kinds.z == 0 || choose(kinds.y / (kinds.y + kinds.z), choice)) {
    if (kinds.y == 0) return {};
    const auto count = static_cast<u32>(lights.distant.size);
    const u32 index = glm::min(static_cast<u32>(choice * count), count - 1);
    light = sample_distant(lights.distant[index], u);
    if (light.pdf > 0) light.pdf *= probabilities.distant / static_cast<float>(count);
    light.index = index;
    light.weight *= static_cast<float>(count) / kinds.y;
    light.kind = 1;
  } else {
    const LightChoice chosen = lights.tree.sample(Receiver::at(p, hemisphere), choice);
    if (!(chosen.probability > 0)) return {};
    light = chosen.light < lights.emitters.size
                ? sample_emitter(scene, lights.emitters[chosen.light], p, time, u)
                : sample_local(lights.local[chosen.light - lights.emitters.size], p, u);
    light.weight /= kinds.z * chosen.probability;
    if (light.pdf > 0) light.pdf *= probabilities.tree * chosen.probability;
    light.kind = 2;
    light.index = chosen.light;
  }
  return light;
}

/// Its place among the emitters, or kNone.
LUCIDA_HD u32 find_emitter(View<const Emitter> emitters, Emitter wanted) {
  u32 low = 0;
  for (auto high = static_cast<u32>(emitters.size); high - low > 1;) {
    const u32 middle = (low + high) / 2;
    (emitters[middle].key() <= wanted.key() ? low : high) = middle;
  }
  return !emitters.empty() && emitters[low].key() == wanted.key() ? low : kNone;
}

/// The density with which sample_light() at the ray's origin gives the emitter that the ray has hit.
LUCIDA_HD float light_pdf(const SceneView& scene, const LightsView& lights,
                          const LightProbabilities& probabilities, const Ray& ray, u32 hemisphere,
                          const InstanceHit& found, const Surface& surface) {
  const u32 primitive = found.hit.primitive;
  const u32 light = find_emitter(lights.emitters, {primitive, found.instance});
  if (light == kNone) return 0;
  const float probability =
      probabilities.tree * lights.tree.probability(Receiver::at(ray.origin, hemisphere), light);
  return probability > 0 ? probability * emitter_pdf(scene, primitive, surface, ray.origin, ray.time) : 0;
}

}  // namespace lucida::kernels
