// Puts a scene together from meshes, spheres and lights, and the materials that most tests need.
#pragma once

#include "app/scene/scene.h"
#include "tests/support/shapes.h"

namespace lucida::test {

struct SceneBuilder {
  scene::Scene scene;

  Id<scene::NamedMaterial> add(const kernels::Material& material) {
    return scene.materials.add({.material = material});
  }
  Id<scene::Node> add(kernels::Mesh mesh, const kernels::Material& material,
                      const glm::mat4& transform = glm::mat4(1)) {
    return scene.nodes.add(
        {.local = glm::dmat4(transform),
         .content = scene::MeshInstance{scene.meshes.add(std::move(mesh)), add(material)}});
  }
  /// Another instance of the node's mesh.
  Id<scene::Node> add_copy(Id<scene::Node> original, const glm::mat4& transform) {
    return scene.nodes.add({.local = glm::dmat4(transform), .content = scene.nodes[original].content});
  }
  /// A square across the Z axis that faces +Z.
  Id<scene::Node> add_sheet(float z, float half_size, const kernels::Material& material) {
    return add(quad({0, 0, z}, {half_size, 0, 0}, {0, half_size, 0}), material);
  }
  Id<scene::Node> add_sphere(vec3 centre, float radius, const kernels::Material& material,
                             vec3 motion = vec3(0)) {
    scene::Node node{.content = scene::SphereInstance{radius, add(material), motion}};
    node.local[3] = centre;
    return scene.nodes.add(std::move(node));
  }
  Id<scene::Node> add_light(const scene::Light& light) { return scene.nodes.add({.content = light}); }
  u32 add_texture(TextureImage image, kernels::Texture texture = {}) {
    texture.image = scene.images.add(std::move(image)).index;
    return scene.textures.add(texture).index;
  }

  /// Takes one property of the node evenly from `from` at 0 s to `to` at 1 s, in the first model's one clip.
  void animate(Id<scene::Node> id, scene::Channel::Target target, std::vector<float> from,
               const std::vector<float>& to) {
    if (scene.models.empty()) scene.models.add({.clips = {{"clip", 1}}});
    from.insert(from.end(), to.begin(), to.end());
    scene::Node& node = scene.nodes.edit(id);
    node.model = {0};
    node.animation =
        scene.animations.add({.rest = {.translation = node.local[3]},
                              .channels = {{.target = target, .times = {0, 1}, .values = from}}});
  }

  scene::MeshInstance& instance(Id<scene::Node> node) {
    return std::get<scene::MeshInstance>(scene.nodes.edit(node).content);
  }
  kernels::Mesh& mesh(Id<scene::Node> node) { return scene.meshes.edit(instance(node).mesh); }
  kernels::Material& material(Id<scene::Node> node) {
    return scene.materials.edit(material_of(scene.nodes[node])).material;
  }
};

inline kernels::Material matte(float albedo) { return {.base_color = vec3(albedo)}; }
inline kernels::Material lamp(float radiance) { return {.base_color = vec3(0), .emission = vec3(radiance)}; }
inline kernels::Material metal(float roughness) {
  return {.base_color = vec3(1), .metallic = 1, .roughness = roughness};
}
inline kernels::Material glass(float roughness) {
  return {.base_color = vec3(1), .specular = 1, .roughness = roughness, .transmission = 1, .solid = true};
}
/// Polished.
inline kernels::Material clear(float ior, vec3 absorption = vec3(0)) {
  kernels::Material material = glass(0);
  material.ior = ior;
  material.medium.absorption = absorption;
  return material;
}

/// It gives a white surface that faces it a radiance of 1.
inline scene::Light sun_from(vec3 direction) {
  return {.kind = scene::Light::Kind::kSun, .direction = -normalize(direction), .intensity = kPi};
}

}  // namespace lucida::test
