// Which faces a ray passes through: cut-outs, culled back faces, and clear sheets before punctual lights.
#pragma once

#include "kernels/core/hash.h"
#include "kernels/geometry/surface.h"
#include "kernels/material/fresnel.h"

namespace lucida::kernels {

/// No path can find a light without area through a window, so its shadow rays pass clear sheets instead. They
/// are told apart by the last bit of t_max, which keeps a ray at 32 bytes.
LUCIDA_HD float shadow_length(float distance, bool punctual) {
  return bits_float((float_bits(glm::min(distance, 1e30F)) & ~1U) | (punctual ? 1U : 0U));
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
    if ((flags & kCulledFace) != 0 && m.cull_back_faces && dot(ray.direction, surface.normal) > 0)
      return false;
    float stops = surface.opacity(scene, m);
    if ((flags & kClearFace) != 0 && (float_bits(ray.t_max) & 1U) != 0 && !m.solid &&
        surface.roughness(scene, m) < kClearRoughness) {
      const float metallic = m.metallic * surface.map(scene, m, kMetallicMap).z;
      stops *= 1 - m.transmission * surface.map(scene, m, kTransmissionMap).x * (1 - metallic) *
                       average(surface.base_color(scene, m)) * (1 - m.specular * normal_reflectance(m.ior));
    }
    if (threshold > 0) return stops > threshold;
    // A hash, so that a face that sits in several leaves gives the same answer each time.
    u32 bits = hash32(candidate.hit.primitive, candidate.instance);
    for (int axis = 0; axis < 3; ++axis) {
      bits = hash32(bits + float_bits(ray.origin[axis]), float_bits(ray.direction[axis]));
    }
    return unit_float(hash32(bits)) < stops;
  }
};

}  // namespace lucida::kernels
