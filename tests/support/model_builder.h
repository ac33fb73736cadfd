// Builds a model in memory, as load_scene() would give it.
#pragma once

#include "app/scene/scene.h"

namespace lucida::test {

/// It starts with the root, "model", and the materials "grey" and "red".
class ModelBuilder {
 public:
  static constexpr Id<scene::Node> kRoot{0};

  ModelBuilder() {
    scene_.meshes.add(
        {.positions = {{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}}, .triangles = {{0, 1, 2}, {0, 2, 3}}});
    material("grey", {});
    material("red", {.base_color = {1, 0, 0}});
    scene_.models.add({.source = "model.glb", .root = add({.name = "model"})});
  }

  scene::Scene& scene() { return scene_; }

  Id<scene::NamedMaterial> material(const std::string& name, const kernels::Material& look) {
    return scene_.materials.add({name, look, {scene_.materials.end_index()}});
  }

  Id<scene::Node> add(scene::Node node) {
    node.model = {0};
    node.origin = {scene_.nodes.end_index()};
    return scene_.nodes.add(std::move(node));
  }

  Id<scene::Node> group(const std::string& name, Id<scene::Node> parent = kRoot, glm::dvec3 place = {}) {
    scene::Node node{.name = name, .parent = parent};
    node.local[3] = place;
    return add(std::move(node));
  }

  /// A grey square from (0, 0, 0) to (2, 2, 0).
  Id<scene::Node> square(const std::string& name, Id<scene::Node> parent = kRoot, glm::dvec3 place = {}) {
    const Id<scene::Node> id = group(name, parent, place);
    scene_.nodes.edit(id).content = scene::MeshInstance{{0}, {0}};
    return id;
  }

  /// A child of `root`, and a square whose lower edge follows the first joint, and its upper edge the second.
  /// The joints are bound at the origin.
  Id<scene::Node> skinned(const std::string& name, Id<scene::Node> root, Id<scene::Node> lower,
                          Id<scene::Node> upper) {
    kernels::Mesh mesh = scene_.meshes[{0}];
    mesh.influences = {{0, 1}, {0, 1}, {1, 1}, {1, 1}};
    const Id<scene::Skin> skin = scene_.skins.add({root, {lower, upper}, {glm::mat4(1), glm::mat4(1)}});
    return add({.name = name,
                .parent = root,
                .content = scene::MeshInstance{scene_.meshes.add(std::move(mesh)), {0}, skin}});
  }

  /// The model's one clip takes the node from its parent's origin to this place in a second.
  void slide(Id<scene::Node> node, vec3 to) {
    scene_.models.edit({0}).clips = {{"slide", 1}};
    scene_.nodes.edit(node).animation =
        scene_.animations.add({.channels = {{.times = {0, 1}, .values = {0, 0, 0, to.x, to.y, to.z}}}});
  }

  scene::Scene finish() {
    scene_.file_nodes = scene_.nodes;
    scene_.file_materials = scene_.materials;
    return scene_;
  }

 private:
  scene::Scene scene_;
};

}  // namespace lucida::test
