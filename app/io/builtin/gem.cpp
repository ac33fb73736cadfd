#include <glm/ext/matrix_transform.hpp>

#include "app/io/builtin/parts.h"
#include "app/io/builtin/scenes.h"

namespace lucida::io::builtin {
namespace {

/// Tolkowsky's angles, in degrees.
constexpr float kCrownAngle = 34.5F;
constexpr float kPavilionAngle = 40.75F;

/// A round brilliant of radius 1, with its point at the origin and its table up.
kernels::Mesh brilliant() {
  constexpr float kGirdle = 0.03F;
  const float depth = std::tan(glm::radians(kPavilionAngle));
  const float rise = std::tan(glm::radians(kCrownAngle));
  const float half_step = std::cos(kPi / 8);
  // `step` counts sixteenths of a turn.
  const auto at = [](int step, float radius, float height) {
    const float turn = kPi / 8 * static_cast<float>((step + 16) % 16);
    return vec3(radius * std::sin(turn), height, radius * std::cos(turn));
  };
  const auto crown = [&](int step, float radius) {
    return at(step, radius, depth + kGirdle + rise * (1 - radius * (step % 2 == 0 ? 1 : half_step)));
  };
  const auto table = [&](int step) { return crown(step, 0.57F); };
  const auto star = [&](int step) { return crown(step, 0.8F); };
  const auto upper = [&](int step) { return at(step, 1, depth + kGirdle); };
  const auto lower = [&](int step) { return at(step, 1, depth); };
  const auto tip = [&](int step) { return at(step, 0.25F, depth * 0.25F * half_step); };

  kernels::Mesh mesh;
  const auto facet = [&mesh](std::initializer_list<vec3> corners) {
    const auto first = static_cast<u32>(mesh.positions.size());
    mesh.positions.insert(mesh.positions.end(), corners);
    for (u32 i = 2; i < corners.size(); ++i) mesh.triangles.emplace_back(first, first + i - 1, first + i);
  };
  facet({table(0), table(2), table(4), table(6), table(8), table(10), table(12), table(14)});
  for (int i = 0; i < 16; i += 2) {
    facet({table(i), star(i + 1), table(i + 2)});
    facet({table(i), star(i - 1), upper(i), star(i + 1)});
    facet({vec3(0), tip(i + 1), lower(i), tip(i - 1)});
    for (const int j : {i, i + 1}) {
      facet({star(i + 1), upper(j), upper(j + 1)});
      facet({upper(j), lower(j), lower(j + 1), upper(j + 1)});
      facet({tip(i + 1), lower(j + 1), lower(j)});
    }
  }
  return mesh;
}

}  // namespace

scene::Scene gem() {
  scene::Scene scene =
      empty_scene("studio", {"front", {.eye = {0, 6.5F, 9}, .target = {0, 0.3F, 0.5F}, .fov = 27}});
  add_instance(scene, "cloth", scene.meshes.add(square()),
               add_material(scene, "cloth", matte({0.012F, 0.013F, 0.018F})), placed(vec3(0), vec3(60)));
  add_sphere(scene, {-7, 13, -2},
             {0.05F, add_material(scene, "lamp",
                                  {.base_color = vec3(0), .emission = vec3(2e5F), .double_sided = false})});
  // All of it falls on the diamond, which throws it over the cloth as spectra.
  const vec3 beam(5, 9, 6);
  add_light(scene, "beam",
            {.kind = scene::Light::Kind::kSpot,
             .position = vec3(-0.45F, 0.8F, -0.1F) + beam,
             .direction = -beam,
             .intensity = 5e5F,
             .inner_angle = 2.5F,
             .outer_angle = 3});
  const Id<kernels::Mesh> cut = scene.meshes.add(brilliant());
  const auto add = [&](const char* name, vec2 at, float radius, float degrees, float ior, float abbe,
                       vec3 absorption) {
    kernels::Material stone = clear_solid(ior, absorption);
    stone.dispersion = 20 / abbe;
    // It lies on a facet of its pavilion.
    const glm::mat4 lying = glm::rotate(placed({at.x, 0.002F, at.y}, vec3(radius), degrees),
                                        glm::radians(kPavilionAngle), {1, 0, 0});
    add_instance(scene, name, cut, add_material(scene, name, stone), lying);
  };
  add("diamond", {-0.2F, -0.7F}, 1.25F, -25, 2.417F, 55, vec3(0));
  add("ruby", {-2.6F, 1.1F}, 0.5F, 30, 1.77F, 72, {0.1F, 3, 1.8F});
  add("sapphire", {2.5F, -1.1F}, 0.6F, -50, 1.77F, 72, {2.5F, 1.4F, 0.1F});
  add("emerald", {1.9F, 1.9F}, 0.42F, -10, 1.58F, 60, {2.8F, 0.2F, 1.3F});
  return scene;
}

}  // namespace lucida::io::builtin
