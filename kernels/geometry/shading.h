// From a material and its textures to the inputs of the layered model.
#pragma once

#include "kernels/geometry/surface.h"
#include "kernels/material/bsdf.h"

namespace lucida::kernels {

/// Visible light as a number from 0 (red) to 1 (violet). The colours average to white.
LUCIDA_HD vec3 spectrum_color(float x) {
  const float red = 1 - glm::smoothstep(0.2F, 0.55F, x);
  const float blue = glm::smoothstep(0.5F, 0.8F, x);
  return vec3(red, 1 - red - blue, blue) / vec3(0.375F, 0.275F, 0.35F);
}

/// Cauchy's equation through the index at 587.6 nm and the Abbe number.
LUCIDA_HD float dispersed_ior(const Material& m, float x) {
  const float wavelength = glm::mix(670.0F, 420.0F, x);
  return m.ior + (m.ior - 1) * m.dispersion / 20 * (523655 / sqr(wavelength) - 1.5168F);
}

/// The frame of normal maps and anisotropy, on the front side. It is left-handed where the UVs are mirrored.
LUCIDA_HD Frame tangent_frame(const SceneView& scene, const Surface& surface, vec3 normal) {
  const vec4 tangent = surface.tangent(scene);
  Frame frame = Frame::around(normal, tangent);
  if (tangent.w < 0) frame.y = -frame.y;
  return frame;
}

/// The frame of the directions in one map: the tangent frame that the mesh would have, had the texture's
/// transform been applied to its UVs. Without kTurns, the map must not be turned.
template <bool kTurns>
LUCIDA_HD Frame map_frame(const SceneView& scene, const Surface& surface, const Material& m, Map slot,
                          const Frame& tangents) {
  if (!kTurns || !m.has_map(slot)) return tangents;
  const Texture& lookup = scene.textures[m.maps[slot]].lookup;
  if (!lookup.is_turned()) return tangents;
  const vec2 by_u = lookup.transform[0];
  const vec2 by_v = lookup.transform[1];
  const float hand = copysignf(1, by_u.x * by_v.y - by_v.x * by_u.y);
  // The image's rows run along (by_v.y, -by_u.y) in UV, and V runs against the bitangent.
  const vec2 shape = surface.uv_shape(scene, lookup.uv_set);
  const vec3 x = unit_or(hand * vec3(by_v.y - by_u.y * shape.x, by_u.y * shape.y, 0), {1, 0, 0});
  return {tangents.to_world(x), tangents.to_world(hand * vec3(-x.y, x.x, 0)), tangents.z};
}

LUCIDA_HD vec3 mapped_normal(const Frame& frame, vec3 texel, float scale) {
  return unit_or(frame.to_world((2.0F * texel - 1.0F) * vec3(scale, scale, 1)), frame.z);
}

/// `ior` is the material's at the path's wavelength, over that of the solid around it.
template <bool kLayers, bool kTurns = kLayers>
LUCIDA_HD BsdfInputs bsdf_inputs(const SceneView& scene, const Surface& surface, const Material& m, vec3 wo,
                                 float ior) {
  const auto map = [&](Map slot) { return surface.map(scene, m, slot); };
  const float side = dot(wo, surface.normal) < 0 ? -1 : 1;
  BsdfInputs in;
  in.geometric_normal = side * surface.normal;
  in.base_color = glm::clamp(vec3(surface.base_color(scene, m)), 0.0F, 1.0F);
  in.metallic = clamp01(m.metallic * map(kMetallicMap).z);
  in.roughness = surface.roughness(scene, m);
  in.transmission = clamp01(m.transmission * map(kTransmissionMap).x);

  // Without a change of index nothing bends, however rough the surface.
  in.solid = m.solid && in.transmission > 0 && fabsf(ior - 1) > 0.001F;
  if (!in.solid) ior = glm::max(ior, 1.0F);
  if (m.solid && !in.solid && in.transmission > 0) in.roughness = 0;
  in.eta = in.solid && side < 0 ? 1 / ior : ior;
  in.f90 = clamp01(m.specular * map(kSpecularMap).w);
  const vec3 tint = m.specular_color * vec3(map(kSpecularColorMap));
  // Paths refract by an index of at most 100, which reflects 4% less than the huge ones that glTF has.
  const float head_on = normal_reflectance(m.ior > 100 ? m.ior : ior);
  in.f0 = glm::min(m.specular_glossiness ? tint : tint * head_on, 1.0F) * in.f90;
  if (in.eta < 1) in.f90 = 1;

  const vec3 normal = surface.shading_normal(scene);
  Frame frame{{}, {}, normal};
  if (m.has_map(kNormalMap) || (kLayers && (m.anisotropy > 0 || m.has_map(kClearcoatNormalMap)))) {
    frame = tangent_frame(scene, surface, normal);
  }
  const auto frame_of = [&](Map slot) { return map_frame<kTurns>(scene, surface, m, slot, frame); };
  in.normal =
      side *
      (m.has_map(kNormalMap) ? mapped_normal(frame_of(kNormalMap), map(kNormalMap), m.normal_scale) : normal);
  if constexpr (kLayers) {
    if (m.anisotropy > 0) {
      const vec3 texel = m.has_map(kAnisotropyMap) ? vec3(map(kAnisotropyMap)) : vec3(1, 0.5F, 1);
      const float angle = atan2f(texel.y - 0.5F, texel.x - 0.5F) + m.anisotropy_rotation;
      in.anisotropy = clamp01(m.anisotropy * texel.z);
      in.anisotropy_direction = frame_of(kAnisotropyMap).to_world({cosf(angle), sinf(angle), 0});
    }
    in.clearcoat = in.eta < 1 ? 0 : clamp01(m.clearcoat * map(kClearcoatMap).x);
    in.clearcoat_roughness = clamp01(m.clearcoat_roughness * map(kClearcoatRoughnessMap).y);
    in.clearcoat_normal = side * (m.has_map(kClearcoatNormalMap)
                                      ? mapped_normal(frame_of(kClearcoatNormalMap), map(kClearcoatNormalMap),
                                                      m.clearcoat_normal_scale)
                                      : normal);
    in.sheen_color = glm::clamp(m.sheen_color * vec3(map(kSheenColorMap)), 0.0F, 1.0F);
    in.sheen_roughness = clamp01(m.sheen_roughness * map(kSheenRoughnessMap).w);
    in.iridescence_thickness =
        glm::mix(m.iridescence_thickness.x, m.iridescence_thickness.y, map(kIridescenceThicknessMap).y);
    in.iridescence = in.iridescence_thickness > 0 ? clamp01(m.iridescence * map(kIridescenceMap).x) : 0;
    in.iridescence_ior = glm::max(m.iridescence_ior, 1.0F);
    in.diffuse_transmission = clamp01(m.diffuse_transmission * map(kDiffuseTransmissionMap).w);
    in.diffuse_transmission_color =
        glm::clamp(m.diffuse_transmission_color * vec3(map(kDiffuseTransmissionColorMap)), 0.0F, 1.0F);
  }
  // A coarse mesh takes light from all that its curved surface would see, or its terminator would be stepped.
  // Normals further out than this are an edge that was smoothed by mistake.
  constexpr float kLeastCurvedCosine = 0.85F;
  if (in.opaque() && dot(normal, surface.normal) > kLeastCurvedCosine && side * dot(wo, normal) > 0)
    in.geometric_normal = side * normal;
  return in;
}

}  // namespace lucida::kernels
