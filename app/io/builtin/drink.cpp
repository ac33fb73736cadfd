// In decimetres.
#include <glm/ext/matrix_transform.hpp>

#include "app/io/builtin/parts.h"
#include "app/io/builtin/scenes.h"
#include "app/io/builtin/textures.h"

namespace lucida::io::builtin {
namespace {

constexpr u32 kGlassSides = 192;
/// Glasses stand this far above the table, so that no face is shared with it.
constexpr float kFoot = 0.001F;

/// Cuts the profile's corners again and again, which rounds it (Chaikin 1974). Its ends stay.
std::vector<vec2> rounded(std::vector<vec2> profile) {
  for (int round = 0; round < 3; ++round) {
    std::vector<vec2> finer{profile.front()};
    for (std::size_t i = 1; i < profile.size(); ++i) {
      for (const float along : {0.25F, 0.75F}) finer.push_back(glm::mix(profile[i - 1], profile[i], along));
    }
    finer.push_back(profile.back());
    profile = std::move(finer);
  }
  return profile;
}

/// With flutes pressed into the outside of its heavy base.
kernels::Mesh tumbler() {
  kernels::Mesh mesh = lathe(rounded({{0, 0},
                                      {0.33F, 0},
                                      {0.37F, 0},
                                      {0.372F, 0.04F},
                                      {0.38F, 0.2F},
                                      {0.39F, 0.4F},
                                      {0.4F, 0.6F},
                                      {0.412F, 0.84F},
                                      {0.413F, 0.87F},
                                      {0.388F, 0.87F},
                                      {0.386F, 0.84F},
                                      {0.36F, 0.5F},
                                      {0.34F, 0.24F},
                                      {0.335F, 0.17F},
                                      {0.26F, 0.17F},
                                      {0, 0.17F}}),
                             kGlassSides);
  for (vec3& p : mesh.positions) {
    const float outside = length(vec2(p.x, p.z)) > 0.355F + 0.05F * p.y ? 1 : 0;
    const float flute = outside * glm::smoothstep(0.0F, 0.06F, p.y) * (1 - glm::smoothstep(0.15F, 0.5F, p.y));
    const float scale = 1 + 0.011F * flute * std::cos(16 * std::atan2(p.x, p.z));
    p *= vec3(scale, 1, scale);
  }
  return smoothed(std::move(mesh));
}

/// A cube of side 2 whose edges have melted.
kernels::Mesh ice_cube() {
  std::vector<vec2> meridian;
  for (int i = 0; i <= 64; ++i) {
    const float tilt = kPi * static_cast<float>(i) / 64;
    meridian.emplace_back(i % 64 == 0 ? 0 : std::sin(tilt), -std::cos(tilt));
  }
  kernels::Mesh mesh = lathe(meridian, 128);
  for (vec3& p : mesh.positions) {
    p /= std::pow(dot(glm::pow(abs(p), vec3(9)), vec3(1)), 1.0F / 9);
    p *= 1 + 0.02F * (std::sin(3.1F * p.x + 2 * p.y) + std::sin(2.3F * p.y - 3.3F * p.z + 1));
  }
  return smoothed(std::move(mesh));
}

void add_whisky(scene::Scene& scene, Id<scene::NamedMaterial> crystal, vec3 at) {
  add_instance(scene, "tumbler", scene.meshes.add(tumbler()), crystal, placed(at));
  // It reaches a little into the glass, and climbs its wall.
  const std::vector<vec2> body = rounded({{0, 0.165F},
                                          {0.27F, 0.165F},
                                          {0.341F, 0.165F},
                                          {0.344F, 0.24F},
                                          {0.362F, 0.46F},
                                          {0.365F, 0.5F},
                                          {0.358F, 0.485F},
                                          {0.33F, 0.48F},
                                          {0.25F, 0.48F},
                                          {0, 0.48F}});
  add_instance(scene, "whisky", scene.meshes.add(smoothed(lathe(body, kGlassSides))),
               add_material(scene, "whisky", clear_solid(1.36F, {0.12F, 1.15F, 4.6F})), placed(at));
  const Id<kernels::Mesh> cube = scene.meshes.add(ice_cube());
  const Id<scene::NamedMaterial> ice = add_material(scene, "ice", clear_solid(1.31F));
  add_instance(scene, "ice 1", cube, ice,
               glm::rotate(placed(at + vec3(0.03F, 0.44F, 0.155F), vec3(0.125F), 20), 0.35F, {1, 0, 1}));
  add_instance(scene, "ice 2", cube, ice,
               glm::rotate(placed(at + vec3(-0.05F, 0.47F, -0.15F), vec3(0.125F), 55), 0.6F, {1, 0, 0.3F}));
}

void add_wine(scene::Scene& scene, Id<scene::NamedMaterial> crystal, vec3 at) {
  const std::vector<vec2> stemmed = rounded(
      {{0, 0},           {0.28F, 0},      {0.33F, 0},     {0.33F, 0.02F},  {0.2F, 0.03F},   {0.04F, 0.06F},
       {0.028F, 0.2F},   {0.028F, 0.5F},  {0.05F, 0.6F},  {0.3F, 0.68F},   {0.42F, 0.92F},  {0.38F, 1.25F},
       {0.312F, 1.48F},  {0.308F, 1.5F},  {0.294F, 1.5F}, {0.298F, 1.48F}, {0.366F, 1.25F}, {0.404F, 0.92F},
       {0.288F, 0.695F}, {0.07F, 0.635F}, {0, 0.635F}});
  add_instance(scene, "wine glass", scene.meshes.add(smoothed(lathe(stemmed, kGlassSides))), crystal,
               placed(at));
  // Its wall is the glass's own, from the bottom of the bowl up.
  std::vector<vec2> body;
  for (auto p = stemmed.rbegin(); p->y < 1.0F; ++p) body.push_back(*p);
  const vec2 brim = body.back();
  body.insert(
      body.end(),
      {brim + vec2(0, 0.002F), brim - vec2(0.006F, 0.006F), brim - vec2(0.025F, 0.01F), {0, brim.y - 0.01F}});
  add_instance(scene, "wine", scene.meshes.add(smoothed(lathe(body, kGlassSides))),
               add_material(scene, "rosé", clear_solid(1.34F, {0.2F, 3.4F, 2.8F})), placed(at));
}

}  // namespace

scene::Scene drink() {
  scene::Scene scene = empty_scene(
      "sky", {"front",
              {.eye = {5.6F, 3.3F, 0.9F}, .target = {0.4F, 0.46F, -0.3F}, .fov = 26.5F, .aperture = 0.02F}});
  kernels::Material oak = matte(vec3(1));
  oak.set_map(kernels::kBaseColorMap, add_texture(scene, oak_planks(), true));
  add_instance(scene, "table", scene.meshes.add(square(3)), add_material(scene, "oak", oak),
               placed({0, 0, 0}, vec3(12), 62));
  const Id<scene::NamedMaterial> crystal = add_material(scene, "crystal", glass({0.03F, 0.01F, 0.02F}));
  add_whisky(scene, crystal, {0.55F, kFoot, 0.85F});
  add_wine(scene, crystal, {-0.55F, kFoot, -0.35F});
  return scene;
}

}  // namespace lucida::io::builtin
