// What load_scene and append promise of a scene, as a check that tests and fuzzers share.
#pragma once

#include <algorithm>
#include <stdexcept>

#include "app/scene/posed_scene.h"

namespace lucida::test {

inline void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(std::string("broken promise: ") + promise);
}

/// T is made of floats.
template <class T>
bool all_finite(const T* values, std::size_t count = 1) {
  const auto* first = reinterpret_cast<const float*>(values);
  return std::all_of(first, reinterpret_cast<const float*>(values + count),
                     [](float x) { return is_finite(x); });
}

inline void check_mesh(const kernels::Mesh& mesh) {
  const auto check = [&mesh](const auto& values, bool allowed = true) {
    require(values.empty() || (allowed && values.size() == mesh.positions.size()),
            "an attribute has one value a vertex");
    require(all_finite(values.data(), values.size()), "attributes are finite");
  };
  const auto check_all = [&](const auto& attributes) {
    check(attributes.positions);
    check(attributes.normals, !mesh.normals.empty());
    check(attributes.tangents, !mesh.tangents.empty());
    for (int set = 0; set < 2; ++set) check(attributes.uvs[set], !mesh.uvs[set].empty());
    check(attributes.colors, !mesh.colors.empty());
  };
  check_all(mesh);
  for (const kernels::MorphTarget& target : mesh.targets) check_all(target);
  require(!mesh.triangles.empty(), "a mesh has triangles");
  for (const uvec3 t : mesh.triangles)
    require(std::max({t.x, t.y, t.z}) < mesh.positions.size(), "corners exist");
  require(mesh.influences.size() % mesh.positions.size() == 0, "each vertex has as many influences");
}

inline void check_mesh_node(const scene::PosedScene& rest, Id<scene::Node> id,
                            const scene::MeshInstance& instance) {
  const scene::Scene& scene = rest.scene();
  const kernels::Mesh* mesh = scene.meshes.find(instance.mesh);
  require(mesh != nullptr, "an instance's mesh exists");
  const glm::mat4 world(rest.world(id));
  require(all_finite(&world), "transforms are finite");
  require(instance.morph_weights.size() <= mesh->targets.size(), "each weight has a target");
  require(static_cast<bool>(instance.skin) != mesh->influences.empty(), "a skin goes with influences");
  if (!instance.skin) return;
  const scene::Skin& skin = scene.skins[instance.skin];
  require(scene.nodes[id].parent == skin.root, "a skinned mesh is a child of its skin's root");
  require(skin.inverse_binds.size() == skin.joints.size(), "each joint has a bind matrix");
  for (Id<scene::Node> joint : skin.joints) {
    while (joint && joint != skin.root) joint = scene.nodes[joint].parent;
    require(static_cast<bool>(joint), "the joints are under the skin's root");
  }
  for (const kernels::JointWeight& influence : mesh->influences)
    require(influence.joint < skin.joints.size() && is_finite(influence.weight), "influences name joints");
}

inline void check_nodes(const scene::PosedScene& rest) {
  const scene::Scene& scene = rest.scene();
  require(rest.subtree({}).size() == scene.nodes.size(), "the nodes form trees");
  scene.nodes.for_each([&](Id<scene::Node> id, const scene::Node& node) {
    require(node.origin == id && node == scene.file_nodes[id], "a node is as its file has it");
    require(node.parent ? scene.nodes[node.parent].model == node.model : scene.models[node.model].root == id,
            "a node descends from its model's root");
    if (const Id<scene::NamedMaterial> material = material_of(node)) {
      require(scene.materials.find(material) != nullptr, "an instance's material exists");
      require(rest.children(id).empty(), "meshes and spheres are leaves");
    }
    if (const auto* instance = std::get_if<scene::MeshInstance>(&node.content))
      check_mesh_node(rest, id, *instance);
    if (!node.animation) return;
    for (const scene::Channel& channel : scene.animations[node.animation].channels) {
      require(channel.clip < scene.models[node.model].clips.size() ||
                  (channel.clip == kNone && channel.target == scene::Channel::Target::kProperty),
              "a channel's clip exists");
      require(!channel.times.empty() && all_finite(channel.values.data(), channel.values.size()),
              "keys are finite");
    }
  });
}

inline void check_materials(const scene::Scene& scene) {
  scene.materials.for_each([&](Id<scene::NamedMaterial> /*id*/, const scene::NamedMaterial& named) {
    const kernels::Material& m = named.material;
    require(all_finite(&m.base_color) && all_finite(&m.emission) && all_finite(&m.specular_color) &&
                all_finite(&m.medium) && is_finite(vec3(m.roughness, m.metallic, m.ior)),
            "materials are finite");
    for (u32 map = 0; map < kernels::kMapCount; ++map)
      require(!m.has_map(static_cast<kernels::Map>(map)) || m.maps[map] < scene.textures.size(),
              "maps exist");
  });
  scene.textures.for_each([&](Id<kernels::Texture> /*id*/, const kernels::Texture& t) {
    require(t.image < scene.images.size() && scene.images[{t.image}].size() != ivec2(0), "images exist");
    require(t.uv_set < 2 && all_finite(&t.transform), "texture lookups are sound");
  });
}

inline void check_lights_and_cameras(const scene::PosedScene& posed) {
  for (const scene::NamedCamera& named : scene_cameras(posed)) {
    const kernels::Camera& c = named.camera;
    require(is_finite(c.eye) && is_finite(c.target) && is_finite(c.up) && c.eye != c.target, "cameras aim");
    require(c.fov > 0 && c.fov < 180, "cameras have a field of view");
  }
  for (const Id<scene::Node> id : posed.lights()) {
    const scene::Light l = world_light(posed, id);
    require(is_finite(l.position) && is_finite(l.direction) && is_finite(l.color * l.intensity),
            "lights are finite");
  }
}

/// Throws a std::logic_error that names the first promise broken.
inline void check_scene(const scene::Scene& scene) {
  const scene::PosedScene rest(scene);
  scene.meshes.for_each([](Id<kernels::Mesh> /*id*/, const kernels::Mesh& mesh) { check_mesh(mesh); });
  check_nodes(rest);
  scene.materials.for_each([&](Id<scene::NamedMaterial> id, const scene::NamedMaterial& named) {
    require(named.origin == id && named == scene.file_materials[id], "a material is as its file has it");
  });
  check_materials(scene);
  check_lights_and_cameras(rest);
}

}  // namespace lucida::test
