#include <algorithm>

#include "app/io/builtin/parts.h"
#include "app/io/builtin/scenes.h"
#include "kernels/core/format.h"
#include "kernels/core/hash.h"

namespace lucida::builtin {
namespace {

/// The same sequence with every compiler, which <random>'s distributions do not promise.
class Random {
 public:
  float operator()(float lo = 0, float hi = 1) { return glm::mix(lo, hi, unit_float(hash32(7, count_++))); }

 private:
  u32 count_ = 0;
};

constexpr vec3 kPalette[] = {{0.7F, 0.07F, 0.04F},  {0.85F, 0.33F, 0.04F}, {0.85F, 0.62F, 0.12F},
                             {0.02F, 0.33F, 0.3F},  {0.03F, 0.13F, 0.45F}, {0.8F, 0.77F, 0.7F},
                             {0.02F, 0.025F, 0.04F}};

void add_small_sphere(Scene& scene, vec2 cell, Random& random) {
  SceneSphere sphere{.radius = random(0.13F, 0.24F)};
  sphere.centre = {cell.x + random(0.1F, 0.7F), sphere.radius, cell.y + random(0.1F, 0.7F)};
  const auto crowds = [&sphere](const SceneSphere& other) {
    const vec3 gap = other.centre - sphere.centre;
    return length(vec2(gap.x, gap.z)) < other.radius + sphere.radius;
  };
  if (std::ranges::any_of(scene.spheres, crowds)) return;

  const float kind = random();
  const vec3 color = kPalette[static_cast<std::size_t>(random(0, std::size(kPalette)))];
  Material material = lacquer(color, 0.15F);
  if (kind < 0.3F) {
    material = matte(color);
    sphere.motion.y = random(0.1F, 0.35F);
  } else if (kind < 0.5F) {
    material = metal(glm::mix(color, vec3(0.9F), 0.55F), random(0.05F, 0.4F));
  } else if (kind < 0.6F) {
    material = glass();
  }
  sphere.material = add_material(scene, formatted("sphere {}", scene.spheres.size()), material);
  scene.spheres.push_back(sphere);
}

}  // namespace

Scene spheres() {
  Scene scene;
  scene.instances = {{"ground", add_mesh(scene, square()),
                      add_material(scene, "ground", matte({0.36F, 0.33F, 0.29F})),
                      placed(vec3(0), vec3(300))}};
  scene.spheres = {
      {.centre = {-2.3F, 1, -1.6F},
       .material = add_material(scene, "lacquer", lacquer({0.55F, 0.06F, 0.03F}, 0.1F))},
      {.centre = {0, 1, 0}, .material = add_material(scene, "glass", glass())},
      {.centre = {2.3F, 1, 0.6F},
       .material = add_material(scene, "steel", metal({0.8F, 0.78F, 0.74F}, 0.04F))},
  };
  Random random;
  for (int z = -34; z < 7; ++z) {
    for (int x = -24; x < 14; ++x) add_small_sphere(scene, vec2(x, z), random);
  }
  scene.cameras = {
      {"low", {.eye = {1.5F, 2.3F, 11}, .target = {0.1F, 0.65F, 0}, .fov = 24, .aperture = 0.08F}}};
  scene.environment = "sky";
  return scene;
}

}  // namespace lucida::builtin
