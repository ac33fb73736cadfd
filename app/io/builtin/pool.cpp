// In metres. The deck is at height 0.
#include <glm/ext/matrix_transform.hpp>

#include "app/io/builtin/parts.h"
#include "app/io/builtin/scenes.h"
#include "app/io/builtin/textures.h"
#include "kernels/core/bounds.h"
#include "kernels/core/format.h"
#include "kernels/core/hash.h"

namespace lucida::io::builtin {
namespace {

constexpr vec2 kHalfBasin{2.4F, 3.6F};
constexpr float kBasinDepth = 1.6F;
constexpr float kWaterLevel = -0.14F;

/// Only the surface, which reaches a little into the walls.
kernels::Mesh ripples() {
  constexpr glm::uvec2 kCells{240, 360};
  constexpr u32 kWaves = 24;
  std::array<vec3, kWaves> waves{};
  for (u32 i = 0; i < kWaves; ++i) {
    const float heading = 2.4F * static_cast<float>(i);
    const float number = 2 * kPi / (0.3F * std::pow(4.0F, unit_float(hash32(i, 1))));
    waves[i] = {number * std::cos(heading), number * std::sin(heading), 2 * kPi * unit_float(hash32(i, 2))};
  }
  kernels::Mesh mesh;
  for (u32 x = 0; x <= kCells.x; ++x) {
    for (u32 z = 0; z <= kCells.y; ++z) {
      const vec2 p = (2.0F * vec2(x, z) / vec2(kCells) - 1.0F) * (kHalfBasin + 0.02F);
      float height = kWaterLevel;
      for (const vec3 wave : waves)
        height += 0.1F * std::pow(length(vec2(wave)), -1.5F) * std::sin(dot(wave, vec3(p, 1)));
      const auto here = static_cast<u32>(mesh.positions.size());
      mesh.positions.emplace_back(p.x, height, p.y);
      if (x == kCells.x || z == kCells.y) continue;
      mesh.triangles.emplace_back(here, here + 1, here + kCells.y + 2);
      mesh.triangles.emplace_back(here, here + kCells.y + 2, here + kCells.y + 1);
    }
  }
  return smoothed(std::move(mesh));
}

/// A box whose texture repeats every `period`, on all its sides.
kernels::Mesh tiled_box(const Bounds& box, float period) {
  const kernels::Mesh cube = block();
  kernels::Mesh mesh;
  for (const uvec3 t : cube.triangles) {
    const vec3 normal =
        cross(cube.positions[t.y] - cube.positions[t.x], cube.positions[t.z] - cube.positions[t.x]);
    const auto first = static_cast<u32>(mesh.positions.size());
    mesh.triangles.emplace_back(first, first + 1, first + 2);
    for (int corner = 0; corner < 3; ++corner) {
      const vec3 p = glm::mix(box.lo, box.hi, (cube.positions[t[corner]] + vec3(1, 0, 1)) / 2.0F);
      mesh.positions.push_back(p);
      mesh.uvs[0].push_back(vec2(normal.x != 0 ? p.z : p.x, normal.y != 0 ? p.z : p.y) / period);
    }
  }
  return mesh;
}

void add_basin(scene::Scene& scene) {
  const auto tiled = [&scene](const char* name, vec3 color) {
    kernels::Material material = matte(vec3(1));
    material.set_map(kernels::kBaseColorMap, add_texture(scene, mosaic(color), true));
    return add_material(scene, name, material);
  };
  const Id<scene::NamedMaterial> tiles = tiled("tiles", {0.5F, 0.68F, 0.76F});
  const Id<scene::NamedMaterial> stone = tiled("stone", {0.56F, 0.5F, 0.42F});
  const auto add = [&](std::string name, const Bounds& box, Id<scene::NamedMaterial> material) {
    add_instance(scene, std::move(name), scene.meshes.add(tiled_box(box, material == tiles ? 2 : 9.6F)),
                 material);
  };
  const float x = kHalfBasin.x;
  const float z = kHalfBasin.y;
  const float far = 40;
  add("floor", {{-x, -kBasinDepth - 0.2F, -z}, {x, -kBasinDepth, z}}, tiles);
  const vec4 around[] = {{-far, -far, -x, far}, {x, -far, far, far}, {-x, -far, x, -z}, {-x, z, x, far}};
  for (int i = 0; const vec4 side : around) {
    add(formatted("wall {}", ++i), {{side.x, -kBasinDepth, side.y}, {side.z, -0.05F, side.w}}, tiles);
    add(formatted("deck {}", i), {{side.x, -0.05F, side.y}, {side.z, 0, side.w}}, stone);
  }
  for (int i = 1; i <= 4; ++i) {
    const auto step = static_cast<float>(i);
    add(formatted("step {}", i),
        {{-x, -kBasinDepth, -z + 0.4F * (step - 1)}, {x, -0.1F - 0.3F * step, -z + 0.4F * step}}, tiles);
  }
}

kernels::Mesh hoop(float radius, float thickness) {
  return closed_surface({128, 32}, [=](float turn, float around) {
    return (radius + thickness * std::cos(around)) * vec3(std::sin(turn), 0, std::cos(turn)) +
           vec3(0, thickness * std::sin(around), 0);
  });
}

}  // namespace

scene::Scene pool() {
  scene::Scene scene =
      empty_scene("sky", {"above", {.eye = {2.6F, 3.4F, 3.9F}, .target = {0, -0.9F, -0.7F}, .fov = 38}});
  scene.models.edit({0}).views.push_back(
      {"under water", {.eye = {1.2F, -0.8F, 2.6F}, .target = {-0.2F, -0.85F, -2}, .fov = 55}});
  add_basin(scene);
  add_instance(scene, "water", scene.meshes.add(ripples()),
               add_material(scene, "water", clear_solid(1.333F, {0.38F, 0.07F, 0.025F})));
  add_instance(scene, "swim ring", scene.meshes.add(hoop(0.36F, 0.13F)),
               add_material(scene, "orange vinyl", lacquer({0.85F, 0.16F, 0.02F}, 0.25F)),
               placed({-0.7F, kWaterLevel + 0.06F, -0.2F}));
  const Id<kernels::Mesh> rail = scene.meshes.add(hoop(0.5F, 0.022F));
  const Id<scene::NamedMaterial> steel = add_material(scene, "steel", metal(vec3(0.8F), 0.15F));
  for (int i = 1; i <= 2; ++i) {
    const glm::mat4 upright = glm::rotate(
        placed({0.3F + 0.7F * static_cast<float>(i), -0.1F, -kHalfBasin.y + 0.1F}), kPi / 2, {0, 0, 1});
    add_instance(scene, formatted("rail {}", i), rail, steel, glm::scale(upright, {1.5F, 1, 1}));
  }
  return scene;
}

}  // namespace lucida::io::builtin
