#include <array>

#include "app/io/builtin/parts.h"
#include "app/io/builtin/scenes.h"
#include "kernels/core/format.h"
#include "kernels/core/hash.h"
#include "kernels/exec/parallel.h"

namespace lucida::io::builtin {
namespace {

/// Smooth, from -1 to 1, with features about a unit apart.
float noise(vec2 p) {
  const ivec2 cell = floor(p);
  const vec2 f = p - vec2(cell);
  const vec2 w = f * f * (3.0F - 2.0F * f);
  const auto at = [cell](int x, int y) { return 2 * unit_float(hash32(cell.x + x, cell.y + y)) - 1; };
  return glm::mix(glm::mix(at(0, 0), at(1, 0), w.x), glm::mix(at(0, 1), at(1, 1), w.x), w.y);
}

/// An island in the square from -1 to 1, whose shore is at height 0.
float island_height(vec2 p, int octaves) {
  float ridges = 0;
  float weight = 0.5F;
  vec2 q = 2.2F * p + 11.3F;
  for (int octave = 0; octave < octaves; ++octave) {
    const float ridge = sqr(1 - std::abs(noise(q)));
    ridges += weight * ridge;
    weight *= 0.36F + 0.2F * ridge;
    q = 2.0F * vec2(0.8F * q.x - 0.6F * q.y, 0.6F * q.x + 0.8F * q.y);
  }
  return 0.42F * ridges * (1 - glm::smoothstep(0.1F, 1.0F, length(p))) - 0.03F;
}

/// Twice the square of `cells` triangles, flat-shaded.
kernels::Mesh island(u32 cells, int octaves, float steepness) {
  const std::size_t side = cells + 1;
  kernels::Mesh mesh;
  mesh.positions.resize(side * side);
  mesh.triangles.resize(std::size_t{2} * cells * cells);
  parallel_for(side, [&](std::size_t row) {
    for (std::size_t column = 0; column < side; ++column) {
      const vec2 p = 2.0F * vec2(column, row) / static_cast<float>(cells) - 1.0F;
      const std::size_t i = row * side + column;
      mesh.positions[i] = {p.x, steepness * island_height(p, octaves), p.y};
      if (row == cells || column == cells) continue;
      mesh.triangles[2 * (i - row)] = {i, i + side, i + 1};
      mesh.triangles[2 * (i - row) + 1] = {i + 1, i + side, i + side + 1};
    }
  });
  return mesh;
}

scene::Scene seascape(kernels::Mesh land, vec3 color, const kernels::Camera& view) {
  scene::Scene scene = empty_scene("sky", {"shore", view});
  add_instance(scene, "island", scene.meshes.add(std::move(land)), add_material(scene, "land", matte(color)));
  add_instance(scene, "sea", scene.meshes.add(square()),
               add_material(scene, "water", lacquer({0.01F, 0.07F, 0.1F}, 0.15F)), placed(vec3(0), vec3(8)));
  return scene;
}

}  // namespace

scene::Scene terrain(u32 triangles) {
  const auto cells = static_cast<u32>(std::ceil(std::sqrt(triangles / 2.0)));
  return seascape(island(cells, 11, 1), {0.36F, 0.28F, 0.2F},
                  {.eye = {0.3F, 0.75F, 1.75F}, .target = {0, 0.03F, 0.1F}, .fov = 32});
}

scene::Scene forest(u32 trees) {
  constexpr int kOctaves = 3;
  constexpr float kSteepness = 0.45F;
  scene::Scene scene = seascape(island(256, kOctaves, kSteepness), {0.25F, 0.2F, 0.1F},
                                {.eye = {0.3F, 0.55F, 1.55F}, .target = {0, -0.02F, 0.15F}, .fov = 32});
  constexpr std::array<vec2, 9> kFir{{{0.06F, -0.3F},
                                      {0.06F, 0.15F},
                                      {0.36F, 0.12F},
                                      {0.15F, 0.45F},
                                      {0.27F, 0.42F},
                                      {0.08F, 0.73F},
                                      {0.17F, 0.7F},
                                      {0.02F, 1},
                                      {0, 1.05F}}};
  const Id<kernels::Mesh> fir = scene.meshes.add(lathe(kFir, 9));
  const std::array needles{add_material(scene, "fir", matte({0.03F, 0.12F, 0.04F})),
                           add_material(scene, "spruce", matte({0.08F, 0.2F, 0.05F})),
                           add_material(scene, "larch", matte({0.5F, 0.3F, 0.04F}))};
  const float size = std::min(2.2F / std::sqrt(static_cast<float>(trees)), 0.1F);
  for (u32 attempt = 0, planted = 0; planted < trees; ++attempt) {
    const auto random = [attempt](u32 draw) { return unit_float(hash32(attempt, draw)); };
    const vec2 p = 2.0F * vec2(random(0), random(1)) - 1.0F;
    const float height = island_height(p, kOctaves);
    if (height < 0.004F) continue;
    const bool larch = noise(9.0F * p) + random(2) > 1.05F;
    add_instance(
        scene, formatted("tree {}", ++planted), fir, needles[larch ? 2 : attempt % 2],
        placed({p.x, kSteepness * height, p.y}, vec3(size * (0.6F + 0.7F * random(3))), 360 * random(4)));
  }
  return scene;
}

}  // namespace lucida::io::builtin
