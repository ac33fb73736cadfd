#include "app/scene/material_presets.h"

#include "app/scene/fields.h"

namespace lucida::scene {
namespace {

struct Preset {
  const char* name;
  kernels::Material look;
  bool keeps_color = false;
};

kernels::Material metal(vec3 color, float roughness) {
  return {.base_color = color, .metallic = 1, .specular = 1, .roughness = roughness};
}

kernels::Material glass(float roughness) {
  return {.base_color = vec3(1), .specular = 1, .roughness = roughness, .transmission = 1, .solid = true};
}

kernels::Material clear(float ior, float dispersion = 0) {
  kernels::Material material = glass(0);
  material.ior = ior;
  material.dispersion = dispersion;
  return material;
}

const std::vector<Preset>& presets() {
  static const std::vector<Preset> list = {
      {"Matte", {}, true},
      {"Plastic", {.specular = 1, .roughness = 0.3F}, true},
      {"Car paint", {.metallic = 0.6F, .specular = 1, .roughness = 0.4F, .clearcoat = 1}, true},
      {"Velvet", {.sheen_color = vec3(0.6F), .sheen_roughness = 0.4F}, true},
      {"Porcelain", {.base_color = {0.85F, 0.84F, 0.8F}, .specular = 1, .roughness = 0.08F}},
      {"Rubber", {.base_color = vec3(0.02F), .specular = 1, .roughness = 0.65F}},
      {"Gold", metal({1, 0.75F, 0.33F}, 0.2F)},
      {"Copper", metal({0.95F, 0.6F, 0.48F}, 0.25F)},
      {"Steel", metal({0.6F, 0.6F, 0.62F}, 0.35F)},
      {"Chrome", metal(vec3(0.85F), 0.02F)},
      {"Glass", glass(0)},
      {"Frosted glass", glass(0.3F)},
      {"Water", clear(1.333F)},
      {"Diamond", clear(2.417F, 0.36F)},
  };
  return list;
}

}  // namespace

const std::vector<std::string>& material_preset_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> list;
    for (const Preset& preset : presets()) list.emplace_back(preset.name);
    return list;
  }();
  return names;
}

Changes material_preset(std::size_t preset, const kernels::Material& original, const Changes& current) {
  const Preset& chosen = presets()[preset];
  const kernels::Material now = changed(original, current);
  kernels::Material look = chosen.look;
  u32 kept_maps = 1U << kernels::kNormalMap | 1U << kernels::kOpacityMap;
  if (chosen.keeps_color) look.base_color = now.base_color;
  // A cut-out's shape is in the colour texture.
  if (chosen.keeps_color || now.alpha_mode == kernels::AlphaMode::kMask)
    kept_maps |= 1U << kernels::kBaseColorMap;
  look.map_mask = now.map_mask & kept_maps;
  look.normal_scale = now.normal_scale;
  look.alpha = now.alpha;
  look.alpha_mode = now.alpha_mode;
  look.alpha_cutoff = now.alpha_cutoff;
  look.double_sided = now.double_sided;
  look.cull_back_faces = now.cull_back_faces;
  return differences(MaterialForm(look), MaterialForm(original), material_fields());
}

}  // namespace lucida::scene
