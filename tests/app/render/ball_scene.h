// A scene of unit balls, for tests of the renderer.
#pragma once

#include "app/scene/scene.h"
#include "tests/support/shapes.h"

namespace lucida::test {

inline Id<scene::Node> add_ball(scene::Scene& scene, const kernels::Material& material, double radius = 1) {
  const scene::MeshInstance ball{.mesh = scene.meshes.add(globe(8)),
                                 .material = scene.materials.add({.material = material})};
  return scene.nodes.add({.local = glm::dmat4x3(radius), .content = ball});
}

inline scene::Scene ball_of(const kernels::Material& material) {
  scene::Scene scene;
  add_ball(scene, material);
  return scene;
}

}  // namespace lucida::test
