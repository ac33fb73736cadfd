#include <glm/ext/matrix_transform.hpp>

#include "app/io/builtin/parts.h"
#include "app/io/builtin/scenes.h"

namespace lucida::io::builtin {
namespace {

/// Lays the square at `position`, tipped from facing up by `degrees` about `axis`.
glm::mat4 tipped(vec3 position, float degrees, vec3 axis) {
  return glm::rotate(placed(position), glm::radians(degrees), axis);
}

}  // namespace

scene::Scene cornell() {
  scene::Scene scene = empty_scene("none", {"front", {.eye = {0, 1, 3.8F}, .target = {0, 1, 0}, .fov = 39}});
  const Id<scene::NamedMaterial> white = add_material(scene, "white", matte(vec3(0.73F)));
  const Id<scene::NamedMaterial> red = add_material(scene, "red", matte({0.62F, 0.06F, 0.05F}));
  const Id<scene::NamedMaterial> green = add_material(scene, "green", matte({0.13F, 0.45F, 0.1F}));
  const Id<scene::NamedMaterial> lamp = add_material(
      scene, "lamp", {.base_color = vec3(0), .emission = {22, 19.5F, 16}, .double_sided = false});
  const Id<kernels::Mesh> panel = scene.meshes.add(square());
  const Id<kernels::Mesh> box = scene.meshes.add(block());
  const vec3 x{1, 0, 0};
  const vec3 z{0, 0, 1};
  add_instance(scene, "floor", panel, white);
  add_instance(scene, "ceiling", panel, white, tipped({0, 2, 0}, 180, x));
  add_instance(scene, "back wall", panel, white, tipped({0, 1, -1}, 90, x));
  add_instance(scene, "left wall", panel, red, tipped({-1, 1, 0}, -90, z));
  add_instance(scene, "right wall", panel, green, tipped({1, 1, 0}, 90, z));
  add_instance(scene, "lamp", panel, lamp, glm::scale(tipped({0, 1.995F, 0}, 180, x), {0.24F, 1, 0.2F}));
  add_instance(scene, "tall block", box, white, placed({-0.33F, 0, -0.28F}, {0.3F, 0.6F, 0.3F}, 18));
  add_instance(scene, "short block", box, white, placed({0.34F, 0, 0.38F}, vec3(0.3F), -17));
  return scene;
}

}  // namespace lucida::io::builtin
