// Which faces a ray passes through: cut-outs, culled back faces, and clear sheets before punctual lights.
#pragma once

#include "kernels/core/hash.h"
#include "kernels/geometry/surface.h"
#include "kernels/material/fresnel.h"

namespace lucida::kernels {

/// No path can find a light without area through a window, so its shadow rays pass clear sheets instead. The
/// last bit of t_max tells them apart, and in the three before it the sheets mark the colours that they have
/// stopped. That keeps a ray at 32 bytes, and a face that sits in several leaves counts once.
LUCIDA_HD float shadow_length(float distance, bool punctual) {
  return bits_float((float_bits(glm::min(distance, 1e30F)) & ~15U) | (punctual ? 1U : 0U));
}

/// Adds marks to a shadow ray where it lies in its queue.
LUCIDA_HD void mark_stopped_colors(const Ray& ray, u32 colors) {
  float& length = const_cast<Ray&>(ray).t_max;
#ifdef __CUDA_ARCH__
  // Several lanes may search for one ray, unless it is a thread's own. nvcc warns of an atomicOr() even so.
  if (__isLocal(&length) == 0) {
    asm("red.or.b32 [%0], %1;" ::"l"(&length), "r"(colors << 1) : "memory");
    return;
  }
#endif
  length = bits_float(float_bits(length) | colors << 1);
}

/// What is left of a shadow ray's light once its search has ended. `flags` are the search's.
LUCIDA_HD vec3 unstopped_light(const Ray& ray, u32 flags, vec3 light) {
  if ((flags & kClearFace) == 0) return light;
  float length = ray.t_max;
#ifdef __CUDA_ARCH__
  // The marks are made in the L2 cache.
  if (__isGlobal(&ray) != 0) length = __ldcg(&ray.t_max);
#endif
  const u32 stopped = float_bits(length) >> 1;
  return light * vec3(~stopped & 1U, ~stopped >> 1 & 1U, ~stopped >> 2 & 1U);
}

/// Where a sheet turns into a perfect mirror; see Ggx::kSmooth.
constexpr float kClearRoughness = 0.0316F;

/// The kFaceFlags that faces of this material need.
inline u32 face_flags(const Material& m) {
  const bool clear =
      m.transmission > 0 && !m.solid && (m.roughness < kClearRoughness || m.has_map(kRoughnessMap));
  return (m.alpha_mode != AlphaMode::kOpaque ? kCutoutFace : 0) | (m.cull_back_faces ? kCulledFace : 0) |
         (clear ? kClearFace : 0);
}

struct FaceFilter {
  /// The reasons that count for these rays.
  u32 flags;
  SceneView scene;
  /// If positive, a face stops a ray wherever its opacity is above this, and not by chance.
  float threshold = 0;

  LUCIDA_HD bool accept(const Ray& ray, const InstanceHit& candidate) const {
    const Surface surface(scene, candidate, ray);
    const Material& m = scene.materials[surface.material];
    if ((flags & kCulledFace) != 0 && m.cull_back_faces && is_culled(ray, surface)) return false;
    if (m.decal && starts_beneath(ray, surface)) return false;
    const float opacity = surface.opacity(scene, m);
    if (threshold > 0) return opacity > threshold;
    // A hash, so that a face that sits in several leaves gives the same answer each time.
    u32 bits = hash32(candidate.hit.primitive, candidate.instance);
    for (int axis = 0; axis < 3; ++axis) {
      bits = hash32(bits + float_bits(ray.origin[axis]), float_bits(ray.direction[axis]));
    }
    const float chance = unit_float(hash32(bits));
    if ((flags & kClearFace) == 0 || (float_bits(ray.t_max) & 1U) == 0 || m.solid ||
        !(surface.roughness(scene, m) < kClearRoughness))
      return chance < opacity;
    const vec3 stops = opacity * (1.0F - sheet_transmittance(surface, m, ray.direction));
    const u32 colors = (chance < stops.x ? 1 : 0) | (chance < stops.y ? 2 : 0) | (chance < stops.z ? 4 : 0);
    if (colors != 0 && colors != 7) mark_stopped_colors(ray, colors);
    return colors == 7;
  }

 private:
  LUCIDA_HD bool is_culled(const Ray& ray, const Surface& surface) const {
    return dot(scene.cutaway ? surface.position - scene.eye : ray.direction, surface.normal) > 0;
  }

  /// The gap covers the most that a reader lifts a decal by.
  LUCIDA_HD bool starts_beneath(const Ray& ray, const Surface& surface) const {
    const float depth = dot(surface.position - ray.origin, surface.normal);
    return depth > 0 && depth < 0x1p-11F * scene.radius + 128 * surface.ray_offset;
  }

  LUCIDA_HD vec3 sheet_transmittance(const Surface& surface, const Material& m, vec3 direction) const {
    const float metallic = m.metallic * surface.map(scene, m, kMetallicMap).z;
    const float reflected = m.specular * fresnel_dielectric(fabsf(dot(direction, surface.normal)), m.ior);
    return vec3(surface.base_color(scene, m)) *
           (m.transmission * surface.map(scene, m, kTransmissionMap).x * (1 - metallic) * (1 - reflected));
  }
};

}  // namespace lucida::kernels
