#include <glm/trigonometric.hpp>

#include "app/io/builtin/parts.h"
#include "app/io/builtin/scenes.h"
#include "app/io/builtin/textures.h"
#include "kernels/core/bounds.h"
#include "kernels/core/format.h"

namespace lucida::io::builtin {
namespace {

constexpr float kPlinthHeight = 0.22F;

/// A trefoil in the XY plane, two lobes down, made of twisted rope.
kernels::Mesh knot() {
  const auto core = [](float t) {
    const float radius = 0.8F + 0.38F * std::cos(3 * t);
    return vec3(radius * std::sin(2 * t), radius * std::cos(2 * t), 0.42F * std::sin(3 * t));
  };
  return closed_surface({1250, 80}, [&core](float t, float around) {
    const vec3 tangent = normalize(core(t + 0.01F) - core(t - 0.01F));
    // The curve always winds about Z, so its tangent is never parallel to that axis.
    const vec3 side = normalize(cross(tangent, vec3(0, 0, 1)));
    const float radius = 0.22F + 0.022F * std::cos(5 * around + 30 * t);
    return core(t) + radius * (std::cos(around) * side + std::sin(around) * cross(side, tangent));
  });
}

void add_floor(scene::Scene& scene) {
  constexpr float kHalfWidth = 200;
  constexpr float kTextureWidth = 5;
  kernels::Material marble = lacquer(vec3(1), 0.14F);
  marble.set_map(kernels::kBaseColorMap, add_texture(scene, marble_tiles(), true));
  add_instance(scene, "floor", scene.meshes.add(square(2 * kHalfWidth / kTextureWidth)),
               add_material(scene, "marble", marble), placed(vec3(0), vec3(kHalfWidth), 45));
}

void add_sculpture(scene::Scene& scene) {
  const vec2 profile[] = {
      {0, 0}, {1.4F, 0}, {1.4F, kPlinthHeight - 0.02F}, {1.38F, kPlinthHeight}, {0, kPlinthHeight}};
  add_instance(scene, "plinth", scene.meshes.add(lathe(profile, 720)),
               add_material(scene, "slate", lacquer({0.015F, 0.017F, 0.02F}, 0.25F)));
  kernels::Mesh mesh = knot();
  Bounds bounds;
  for (const vec3 p : mesh.positions) bounds.grow(p);
  add_instance(scene, "knot", scene.meshes.add(std::move(mesh)),
               add_material(scene, "gold", metal({1, 0.72F, 0.3F}, 0.2F)),
               placed({0, kPlinthHeight - bounds.lo.y, 0}, vec3(1), -8));
}

/// A curved screen of slats behind the sculpture, all instances of one block.
void add_screen(scene::Scene& scene) {
  const Id<kernels::Mesh> slat = scene.meshes.add(block());
  const Id<scene::NamedMaterial> paint =
      add_material(scene, "teal paint", lacquer({0.008F, 0.075F, 0.105F}, 0.3F));
  for (int i = -30; i <= 30; ++i) {
    const float turn = 0.05F * static_cast<float>(i);
    const float height = 4.4F + 0.6F * std::sin(3.5F * turn + 1);
    const vec3 foot = 5.5F * vec3(std::sin(turn), 0, -std::cos(turn));
    add_instance(scene, formatted("slat {}", i + 31), slat, paint,
                 placed(foot, {0.105F, height / 2, 0.12F}, -glm::degrees(turn)));
  }
}

void add_spheres(scene::Scene& scene) {
  const auto add = [&scene](const char* name, vec2 at, float radius, const kernels::Material& material) {
    add_sphere(scene, {at.x, radius, at.y}, {radius, add_material(scene, name, material)});
  };
  add("clear glass", {-2.15F, 0.9F}, 0.72F, glass({0.05F, 0.01F, 0.02F}));
  add("rough copper", {2.35F, 0.1F}, 0.66F, metal({0.95F, 0.6F, 0.48F}, 0.35F));
  add("blue glass", {1.65F, 1.8F}, 0.38F, glass({3, 0.9F, 0.15F}));
  add("red lacquer", {-1.0F, 2.2F}, 0.27F, lacquer({0.6F, 0.02F, 0.015F}, 0.06F));
  add("chrome", {0.75F, 2.45F}, 0.18F, metal(vec3(0.9F), 0.02F));
  add("porcelain", {-2.7F, -1.6F}, 0.5F, lacquer({0.8F, 0.78F, 0.72F}, 0.1F));
}

}  // namespace

scene::Scene showcase() {
  scene::Scene scene = empty_scene(
      "studio",
      {"front", {.eye = {0.6F, 2.0F, 8.0F}, .target = {0, 1.12F, 0.4F}, .fov = 29, .aperture = 0.06F}});
  add_floor(scene);
  add_sculpture(scene);
  add_screen(scene);
  add_spheres(scene);
  return scene;
}

}  // namespace lucida::io::builtin
