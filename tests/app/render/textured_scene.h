// A scene of one mesh whose material can be edited, and pictures to put on it.
#pragma once

#include "app/scene/material_edits.h"
#include "app/scene/pictures.h"
#include "tests/app/render/shoot.h"

namespace lucida::test {

constexpr Id<scene::Node> kHost{0};

inline scene::Scene lone_mesh(kernels::Mesh mesh, const kernels::Material& material,
                              const glm::dmat4x3& local = glm::dmat4x3(1)) {
  scene::Scene scene;
  const scene::MeshInstance instance{scene.meshes.add(std::move(mesh)),
                                     scene.materials.add({.material = material, .origin = {0}})};
  scene.nodes.add({.local = local, .content = instance});
  scene.file_materials = scene.materials;
  return scene;
}

inline void give_picture(scene::Scene& scene, const std::string& path, TextureImage image) {
  set_picture(scene, path, {std::make_shared<const TextureImage>(std::move(image))});
}

/// Red and green above, blue and black below.
inline Image8 quadrants() {
  Image8 image({32, 32});
  for (int y = 0; y < 32; ++y) {
    for (int x = 0; x < 32; ++x) {
      const auto on = [&](int quadrant) {
        return static_cast<u8>(x / 16 + y / 16 * 2 == quadrant ? 255 : 0);
      };
      image.at(x, y) = {on(0), on(1), on(2), 255};
    }
  }
  return image;
}

/// The mean radiance around a point, seen from `side` of it.
inline vec3 seen_at(const scene::Scene& scene, vec3 point, vec3 side, const char* environment = "1,1,1",
                    double fov = 0.1) {
  render::Settings settings = looking_down_z(fov);
  settings.camera.target = point;
  settings.camera.eye = point + 5.0F * side;
  settings.camera.up = std::abs(side.y) > 0.9F ? vec3(0, 0, 1) : vec3(0, 1, 0);
  settings.env.source = environment;
  vec3 sum(0);
  for (const vec4 pixel : fresh_pixels(Device(), scene, {}, settings, {8, 8}, 32)) sum += vec3(pixel);
  return sum / 64.0F;
}

/// Of quadrants(): 0 to 3, or -1 for white.
inline int quadrant_of(vec3 color) {
  const glm::bvec3 on = greaterThan(color, vec3(0.5F));
  return all(on) ? -1 : on.x ? 0 : on.y ? 1 : on.z ? 2 : 3;
}

}  // namespace lucida::test
