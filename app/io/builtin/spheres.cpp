#include <algorithm>

#include "app/io/builtin/parts.h"
#include "app/io/builtin/scenes.h"
#include "kernels/core/format.h"
#include "kernels/core/hash.h"

namespace lucida::io::builtin {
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

/// The disc of ground that a sphere covers.
struct Footprint {
  vec2 centre;
  float radius;
};

void add_resting_sphere(scene::Scene& scene, vec2 at, const scene::SphereInstance& sphere,
                        std::vector<Footprint>& taken) {
  add_sphere(scene, {at.x, sphere.radius, at.y}, sphere);
  taken.push_back({at, sphere.radius});
}

void add_small_sphere(scene::Scene& scene, vec2 cell, Random& random, std::vector<Footprint>& taken) {
  scene::SphereInstance sphere{.radius = random(0.13F, 0.24F)};
  const vec2 at{cell.x + random(0.1F, 0.7F), cell.y + random(0.1F, 0.7F)};
  const auto crowds = [&](const Footprint& other) {
    return length(other.centre - at) < other.radius + sphere.radius;
  };
  if (std::ranges::any_of(taken, crowds)) return;

  const float kind = random();
  const vec3 color = kPalette[static_cast<std::size_t>(random(0, std::size(kPalette)))];
  kernels::Material material = lacquer(color, 0.15F);
  if (kind < 0.3F) {
    material = matte(color);
    sphere.motion.y = random(0.1F, 0.35F);
  } else if (kind < 0.5F) {
    material = metal(glm::mix(color, vec3(0.9F), 0.55F), random(0.05F, 0.4F));
  } else if (kind < 0.6F) {
    material = glass();
  }
  sphere.material = add_material(scene, formatted("sphere {}", taken.size()), material);
  add_resting_sphere(scene, at, sphere, taken);
}

}  // namespace

scene::Scene spheres() {
  scene::Scene scene = empty_scene(
      "sky", {"low", {.eye = {1.5F, 2.3F, 11}, .target = {0.1F, 0.65F, 0}, .fov = 24, .aperture = 0.08F}});
  add_instance(scene, "ground", scene.meshes.add(square()),
               add_material(scene, "ground", matte({0.36F, 0.33F, 0.29F})), placed(vec3(0), vec3(300)));
  std::vector<Footprint> taken;
  const auto add_large = [&](const char* name, vec2 at, const kernels::Material& material) {
    add_resting_sphere(scene, at, {.material = add_material(scene, name, material)}, taken);
  };
  add_large("lacquer", {-2.3F, -1.6F}, lacquer({0.55F, 0.06F, 0.03F}, 0.1F));
  add_large("glass", {0, 0}, glass());
  add_large("steel", {2.3F, 0.6F}, metal({0.8F, 0.78F, 0.74F}, 0.04F));
  Random random;
  for (int z = -34; z < 7; ++z) {
    for (int x = -24; x < 14; ++x) add_small_sphere(scene, vec2(x, z), random, taken);
  }
  return scene;
}

}  // namespace lucida::io::builtin
