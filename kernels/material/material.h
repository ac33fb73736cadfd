// A surface's material: the glTF metallic-roughness model with its KHR_materials layers.
#pragma once

#include "kernels/core/vec.h"

namespace lucida::kernels {

/// Texture slots. Each multiplies its factor in Material, and reads the channels that glTF gives it.
enum Map : u32 {
  kBaseColorMap,  // rgb, and alpha in a
  kRoughnessMap,  // g; for specular_glossiness materials, glossiness in a
  kMetallicMap,   // b
  kNormalMap,     // tangent space, +Y along the bitangent
  kEmissionMap,   // rgb
  kOpacityMap,    // r; multiplies alpha (MTL's map_d)
  kSpecularMap,   // a
  kSpecularColorMap,
  kTransmissionMap,        // r
  kClearcoatMap,           // r
  kClearcoatRoughnessMap,  // g
  kClearcoatNormalMap,
  kSheenColorMap,
  kSheenRoughnessMap,        // a
  kAnisotropyMap,            // direction in rg, strength in b
  kIridescenceMap,           // r
  kIridescenceThicknessMap,  // g
  kDiffuseTransmissionMap,   // a
  kDiffuseTransmissionColorMap,
  kMapCount
};

enum class AlphaMode : u8 { kOpaque, kMask, kBlend };

/// A homogeneous medium. Coefficients are per unit of world distance.
struct Medium {
  vec3 absorption{0};
  vec3 scattering{0};
  /// Henyey-Greenstein g: negative scatters back, positive forward.
  float anisotropy = 0;

  bool operator==(const Medium&) const = default;
  LUCIDA_HD bool is_vacuum() const { return max_component(absorption + scattering) <= 0; }
};

/// The defaults describe a grey Lambertian surface.
struct alignas(16) Material {
  vec3 base_color{0.8F};
  float alpha = 1;
  /// Radiance. It leaves the front face, and the back too if double_sided.
  vec3 emission{0};
  float metallic = 0;
  vec3 specular_color{1};
  /// Weight of the dielectric reflection; glTF's default is 1.
  float specular = 0;
  float roughness = 1;
  float ior = 1.5F;
  float transmission = 0;
  float normal_scale = 1;

  AlphaMode alpha_mode = AlphaMode::kOpaque;
  bool double_sided = true;
  /// The camera sees through back faces, as glTF asks of single-sided materials. They still block light.
  bool cull_back_faces = false;
  /// Transmission refracts into a volume filled with `medium`; otherwise the surface is a thin sheet.
  bool solid = false;
  /// Shows base_color whatever the lighting.
  bool unlit = false;
  /// specular_color is the reflectance at normal incidence itself, not a tint on the one that ior gives, and
  /// kRoughnessMap scales the glossiness, 1 - roughness.
  bool specular_glossiness = false;
  /// Where solids overlap, the one with the highest fills the space.
  std::int8_t priority = 0;
  /// Set by the renderer: 0 for a solid that touches no other, and otherwise more than any larger one's.
  u8 nesting : 7 = 0;
  /// Some of its faces were lifted off a surface that they lay on, and cast no shadow on that.
  bool decal : 1 = false;
  float alpha_cutoff = 0.5F;
  /// Bit m is set if slot m has a texture.
  u32 map_mask = 0;

  float clearcoat = 0;
  float clearcoat_roughness = 0;
  float clearcoat_normal_scale = 1;
  vec3 sheen_color{0};
  float sheen_roughness = 0;
  float anisotropy = 0;
  /// Radians from the tangent towards the bitangent.
  float anisotropy_rotation = 0;
  float iridescence = 0;
  float iridescence_ior = 1.3F;
  /// Film thickness in nanometres where the thickness map is 0, and where it is 1 or absent.
  vec2 iridescence_thickness{100, 400};
  /// 20 / Abbe number.
  float dispersion = 0;
  float diffuse_transmission = 0;
  vec3 diffuse_transmission_color{1};
  Medium medium;

  /// Indices into the scene's textures, for the slots in map_mask.
  u32 maps[kMapCount] = {};

  bool operator==(const Material&) const = default;
  LUCIDA_HD bool has_map(Map map) const { return ((map_mask >> map) & 1U) != 0; }
  void set_map(Map map, u32 texture) {
    map_mask |= 1U << map;
    maps[map] = texture;
  }
};

}  // namespace lucida::kernels
