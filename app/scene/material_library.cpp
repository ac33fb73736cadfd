#include "app/scene/material_library.h"

#include <algorithm>

#include <glm/exponential.hpp>

namespace lucida::scene {
namespace {

using kernels::Material;

Material dielectric(vec3 color, float roughness) {
  return {.base_color = color, .specular = 1, .roughness = roughness};
}

Material varnished(float coat_roughness) {
  return {.base_color = vec3(1), .roughness = 0.6F, .clearcoat = 1, .clearcoat_roughness = coat_roughness};
}

Material cloth(vec3 color, vec3 sheen, float spread = 0.6F) {
  return {.base_color = color, .sheen_color = sheen, .sheen_roughness = spread};
}

Material metal(vec3 color, float roughness) {
  return {.base_color = color, .metallic = 1, .specular = 1, .roughness = roughness};
}

/// Highlights stretch across the scratches.
Material brushed_metal(vec3 color) {
  Material material = metal(color, 0.32F);
  material.anisotropy = 0.55F;
  material.anisotropy_rotation = kPi / 2;
  return material;
}

Material car_paint(vec3 color, float metallic = 0.85F) {
  return {.base_color = color, .metallic = metallic, .roughness = 0.42F, .clearcoat = 1};
}

/// `tint` is what is left of white light that has crossed the object.
Material clear(float ior, vec3 tint = vec3(1), float dispersion = 0) {
  return {.base_color = vec3(1),
          .specular = 1,
          .roughness = 0,
          .ior = ior,
          .transmission = 1,
          .solid = true,
          .dispersion = dispersion,
          .medium = {.absorption = log(1.0F / tint)}};
}

Material frosted(vec3 tint) {
  Material material = clear(1.5F, tint);
  material.roughness = 0.3F;
  return material;
}

/// Light is scattered `density` times on a straight way across the object.
Material cloudy(float ior, vec3 tint, float density, float roughness) {
  Material material = clear(ior, tint);
  material.roughness = roughness;
  material.medium.scattering = vec3(density);
  return material;
}

std::vector<MaterialPreset> stock_shelves() {
  using enum Pattern;
  std::vector<MaterialPreset> list;
  std::string_view shelf;
  const auto add = [&](const char* name, const Material& material, Pattern pattern = kNone, float tile = 1) {
    list.push_back({name, shelf, material, pattern, tile});
  };
  const auto add_finish = [&](const char* name, const Material& material) {
    add(name, material);
    list.back().keeps_color = true;
  };

  shelf = "Plain";
  add_finish("matte", {});
  add_finish("plastic", dielectric(vec3(1), 0.3F));
  add("porcelain", dielectric({0.85F, 0.84F, 0.8F}, 0.08F));
  add("rubber", dielectric(vec3(0.02F), 0.65F));

  shelf = "Metal";
  add("gold", metal({1, 0.75F, 0.33F}, 0.2F));
  add("copper", metal({0.95F, 0.6F, 0.48F}, 0.25F));
  add("steel", metal({0.6F, 0.6F, 0.62F}, 0.35F));
  add("chrome", metal(vec3(0.85F), 0.02F));
  add("brushed steel", brushed_metal({0.68F, 0.68F, 0.69F}), kBrushed, 0.8F);
  add("brushed brass", brushed_metal({0.95F, 0.76F, 0.4F}), kBrushed, 0.8F);
  add("brushed black", brushed_metal({0.09F, 0.09F, 0.1F}), kBrushed, 0.8F);
  add("hammered", metal({0.98F, 0.62F, 0.47F}, 0.22F), kHammered, 0.55F);

  shelf = "Wood";
  add("oak", dielectric(vec3(1), 0.62F), kOak);
  add("walnut", dielectric(vec3(1), 0.52F), kWalnut);
  add("maple", dielectric(vec3(1), 0.55F), kMaple);
  add("pine", dielectric(vec3(1), 0.7F), kPine);
  add("cherry", varnished(0.18F), kCherry);
  add("rosewood", varnished(0.03F), kRosewood);

  shelf = "Leather and fabric";
  add("tan leather", dielectric({0.42F, 0.17F, 0.055F}, 0.58F), kLeather, 0.45F);
  add("brown leather", dielectric({0.11F, 0.04F, 0.02F}, 0.52F), kLeather, 0.45F);
  add("red leather", dielectric({0.3F, 0.02F, 0.02F}, 0.52F), kLeather, 0.45F);
  add("black leather", dielectric(vec3(0.016F), 0.52F), kLeather, 0.45F);
  add("linen", cloth({0.78F, 0.69F, 0.55F}, vec3(0.15F)), kLinen, 0.45F);
  add("canvas", cloth({0.17F, 0.21F, 0.1F}, {0.1F, 0.12F, 0.07F}), kLinen, 0.6F);
  add("denim", cloth(vec3(1), {0.06F, 0.09F, 0.14F}), kDenim, 0.32F);
  add_finish("velvet", cloth(vec3(1), vec3(0.6F), 0.4F));

  shelf = "Car paint";
  add_finish("car paint", {.metallic = 0.6F, .specular = 1, .roughness = 0.4F, .clearcoat = 1});
  add("candy red", car_paint({0.55F, 0.008F, 0.015F}), kFlakes, 0.2F);
  add("metallic blue", car_paint({0.015F, 0.1F, 0.5F}), kFlakes, 0.2F);
  add("racing green", car_paint({0.008F, 0.13F, 0.05F}), kFlakes, 0.2F);
  add("silver", car_paint({0.62F, 0.64F, 0.67F}), kFlakes, 0.2F);
  add("pearl white", car_paint({0.9F, 0.88F, 0.84F}, 0.3F), kFlakes, 0.2F);
  add("piano black", car_paint(vec3(0.004F), 0));
  add("carbon fibre", car_paint(vec3(0.09F)), kCarbon, 0.4F);

  shelf = "Glass";
  add("glass", clear(1.5F));
  add("frosted glass", frosted(vec3(1)));
  add("bottle green", clear(1.5F, {0.1F, 0.55F, 0.12F}));
  add("sea glass", frosted({0.35F, 0.8F, 0.75F}));

  shelf = "Liquids";
  add("water", clear(1.333F));
  add("red wine", clear(1.345F, {0.15F, 1e-4F, 3e-4F}));
  add("whisky", clear(1.356F, {0.8F, 0.33F, 0.03F}));
  add("olive oil", clear(1.467F, {0.7F, 0.62F, 0.02F}));
  add("honey", cloudy(1.49F, {0.85F, 0.25F, 0.003F}, 0.6F, 0));
  add("orange juice", cloudy(1.35F, {0.97F, 0.25F, 1e-6F}, 12, 0));
  add("milk", cloudy(1.35F, {1, 0.99F, 0.94F}, 14, 0));

  // Dispersion is 20 over the Abbe number.
  shelf = "Gems";
  add("diamond", clear(2.417F, vec3(1), 0.36F));
  add("ruby", clear(1.766F, {0.65F, 0.0005F, 0.004F}, 0.28F));
  add("sapphire", clear(1.766F, {0.003F, 0.03F, 0.65F}, 0.28F));
  add("emerald", clear(1.58F, {0.003F, 0.5F, 0.08F}, 0.33F));
  add("amethyst", clear(1.544F, {0.42F, 0.13F, 0.7F}, 0.29F));
  add("jade", cloudy(1.62F, {0.005F, 0.3F, 0.02F}, 8, 0.1F));

  shelf = "Wax";
  add("candle wax", cloudy(1.44F, {1, 0.93F, 0.72F}, 14, 0.35F));
  add("beeswax", cloudy(1.44F, {0.95F, 0.45F, 0.005F}, 14, 0.35F));
  add("red wax", cloudy(1.44F, {0.6F, 1e-12F, 1e-12F}, 14, 0.3F));
  return list;
}

}  // namespace

const std::vector<MaterialPreset>& material_library() {
  static const std::vector<MaterialPreset> list = stock_shelves();
  return list;
}

const MaterialPreset* find_preset(std::string_view name) {
  const auto found = std::ranges::find(material_library(), name, &MaterialPreset::name);
  return found == material_library().end() ? nullptr : &*found;
}

MaterialForm preset_form(const MaterialPreset& preset, const Material& original, float object_size) {
  constexpr u32 kColor = 1U << kernels::kBaseColorMap;
  constexpr u32 kBumps = 1U << kernels::kNormalMap;
  const bool patterned = preset.pattern != Pattern::kNone;
  MaterialForm form(preset.material);
  form.preset = preset.name;
  form.medium.absorption /= object_size;
  form.medium.scattering /= object_size;
  if (preset.keeps_color) form.base_color = original.base_color;
  if (!patterned) form.normal_scale = original.normal_scale;
  form.alpha = original.alpha;
  form.alpha_mode = original.alpha_mode;
  form.alpha_cutoff = original.alpha_cutoff;
  form.double_sided = original.double_sided;
  form.cull_back_faces = original.cull_back_faces;
  form.decal = original.decal;

  // A cut-out's shape is in the colour texture.
  const bool cut_out = original.alpha_mode == kernels::AlphaMode::kMask;
  const u32 kept = original.map_mask & (1U << kernels::kOpacityMap | (patterned ? 0 : kBumps) |
                                        (preset.keeps_color || cut_out ? kColor : 0));
  std::ranges::copy(original.maps, form.maps);
  form.texturing.pattern = preset.pattern;
  form.texturing.pattern_share = preset.tile;
  form.texturing.slots = patterned ? (kColor | kBumps | 1U << kernels::kRoughnessMap) & ~kept : 0;
  form.map_mask = kept | form.texturing.slots;
  form.filled_maps = original.map_mask | form.texturing.slots;
  return form;
}

Changes with_preset(const MaterialPreset& preset, const Changes& current) {
  Changes changes = {{"preset", preset.name}};
  const auto keep = [&](std::initializer_list<const char*> keys) {
    for (const char* key : keys) {
      if (const auto found = current.find(key); found != current.end()) changes.insert(*found);
    }
  };
  keep({"alpha", "alpha_mode", "alpha_cutoff", "opacity_picture", "double_sided", "cull_back_faces"});
  if (preset.keeps_color) keep({"base_color", "base_color_picture"});
  if (preset.pattern == Pattern::kNone) keep({"normal_picture", "normal_scale"});
  if (std::ranges::any_of(changes, [](const auto& change) { return change.first.ends_with("_picture"); }))
    keep(
        {"mapping", "tiling", "texture_stretch", "texture_rotation", "texture_offset_u", "texture_offset_v"});
  return changes;
}

}  // namespace lucida::scene
