// One step of light in the plane: absorption along a ray, then emission, reflection or refraction.
#pragma once

#include "kernels/core/sobol.h"
#include "kernels/lab/light2d/geometry.h"

namespace lucida::lab::light2d {

struct alignas(8) Ray {
  Line line;
  /// What the pixel gets of the radiance along this ray.
  vec3 weight;
  /// From 0 at 400 nm to 1 at 700 nm.
  float hue;
  u32 pixel;
  /// A ray stays white, and free of colour noise, until it meets glass that disperses.
  bool tinted;
  /// Reflections and refractions so far.
  u8 level;
};

struct Sampling {
  ivec2 size{0};
  /// Start anywhere in the pixel, not at its centre.
  bool supersample = true;
  u32 seed = 0;
};

/// A pixel shows the mean radiance over all directions. Direction and hue are stratified together, and each
/// pixel shifts them by its own amount.
LUCIDA_HD Ray first_ray(const Sampling& sampling, u32 pixel, u32 sample) {
  const u32 shift = hash32(sampling.seed, pixel);
  const u32 jitter = hash32(shift + sample);
  const vec2 within =
      sampling.supersample ? (vec2(jitter & 0xffff, jitter >> 16) + 0.5F) * 0x1p-16F : vec2(0.5F);
  const u32 width = sampling.size.x;
  const vec2 from_middle = vec2(pixel % width, pixel / width) + within - 0.5F * vec2(sampling.size);
  const float unit = quick_divide(2, glm::min(sampling.size.x, sampling.size.y));
  const float angle = (2 * unit_float(reverse_bits(sample) + shift) - 1) * kPi;
#ifdef __CUDA_ARCH__
  const vec2 direction(__cosf(angle), __sinf(angle));
#else
  const vec2 direction(cosf(angle), sinf(angle));
#endif
  const float hue = unit_float(reverse_bits(sobol_second(sample)) + shift * 0x9e3779b9U);
  return {{from_middle * vec2(unit, -unit), direction}, vec3(1), hue, pixel, false, 0};
}

/// Three smooth bumps, each with a mean of 1 over all hues, so that the spectrum adds up to white.
LUCIDA_HD vec3 spectrum(float hue) {
  const vec3 half_width(0.28F, 0.25F, 0.22F);
  const vec3 x = (hue - vec3(0.72F, 0.47F, 0.22F)) * (1.0F / half_width);
  const vec3 arch = glm::max(1.0F - x * x, 0.0F);
  return arch * arch * (15.0F / 16 / half_width);
}

/// Cauchy's law, with wavelengths in micrometres.
LUCIDA_HD float index_at(float ior, float dispersion, float hue) {
  constexpr float kBlueToRed = 1 / (0.4861F * 0.4861F) - 1 / (0.6563F * 0.6563F);
  const float from_yellow = quick_divide(1, sqr(0.4F + 0.3F * hue)) - 1 / (0.5876F * 0.5876F);
  return fmaxf(1, ior + dispersion * from_yellow * (1 / kBlueToRed));
}

/// For unpolarised light. `eta` is the index on this side over the index on the other.
LUCIDA_HD float fresnel(float cos_in, float cos_out, float eta) {
  const float s = quick_divide(eta * cos_in - cos_out, eta * cos_in + cos_out);
  const float p = quick_divide(cos_in - eta * cos_out, cos_in + eta * cos_out);
  return (s * s + p * p) / 2;
}

struct Step {
  /// What reaches the pixel, if the ray ends here.
  vec3 light{0};
  bool ends = true;
  /// The share of the reflected ray; the refracted one has the rest. Their weights leave it out.
  float reflectance = 1;
  Ray reflected;
  Ray refracted;
};

/// A ray at level `depth` may still reach an emitter, but scatters no more.
LUCIDA_HD Step follow(const SceneView& scene, Ray ray, int depth) {
  const Hit hit = nearest_hit(scene, ray.line);
  if (hit.medium != kNone) {
    const Object& medium = scene.objects[hit.medium];
    if (medium.kind != Kind::kGlass)
      return {medium.kind == Kind::kEmitter ? ray.weight * medium.color : vec3(0)};
    if (hit.object == kNone) return {};
    const vec3 loss = medium.color * hit.t;  // Beer and Lambert
    ray.weight *= vec3(expf(-loss.x), expf(-loss.y), expf(-loss.z));
  }
  if (hit.object == kNone) return {ray.weight * scene.ambient};

  const vec2 direction = ray.line.direction;
  const vec2 point = ray.line.origin + hit.t * direction;
  vec2 normal = part_normal(scene, scene.parts[hit.part], point);
  if (dot(normal, direction) > 0) normal = -normal;
  const vec2 nudge = normal * (1e-5F * (2 + fabsf(point.x) + fabsf(point.y) + hit.t));
  const u32 beyond =
      hit.object != hit.medium ? hit.object : nearest_hit(scene, {point - nudge, -normal}).medium;
  const Object air{.kind = Kind::kGlass, .ior = 1};
  const Object there = beyond == kNone ? air : scene.objects[beyond];
  if (there.kind == Kind::kEmitter) {
    return {-dot(direction, there.axis) >= there.cos_spread ? ray.weight * there.color : vec3(0)};
  }
  if (ray.level++ >= depth) return {};

  const float cos_in = -dot(normal, direction);
  Step step{.ends = false, .reflected = ray};
  step.reflected.line = {point + nudge, normalize(direction + 2 * cos_in * normal)};
  if (there.kind == Kind::kMirror) {
    step.reflected.weight *= there.color;
    step.ends = max_component(step.reflected.weight) == 0;
    return step;
  }

  const Object here = hit.medium == kNone ? air : scene.objects[hit.medium];
  if (!ray.tinted && (here.dispersion > 0 || there.dispersion > 0)) {
    step.reflected.weight *= spectrum(ray.hue);
    step.reflected.tinted = true;
  }
  const float eta = quick_divide(index_at(here.ior, here.dispersion, ray.hue),
                                 index_at(there.ior, there.dispersion, ray.hue));
  const float cos_out_squared = 1 - sqr(eta) * (1 - sqr(cos_in));
  if (!(cos_out_squared > 0)) return step;  // total internal reflection
  const float cos_out = sqrtf(cos_out_squared);
  step.reflectance = fresnel(cos_in, cos_out, eta);
  step.refracted = step.reflected;
  step.refracted.line = {point - nudge, normalize(eta * direction + (eta * cos_in - cos_out) * normal)};
  step.refracted.weight *= eta;  // in the plane, radiance over the index is what is conserved
  return step;
}

}  // namespace lucida::lab::light2d
