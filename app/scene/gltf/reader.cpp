#include "app/scene/gltf/reader.h"

#include <algorithm>

#include "app/scene/choices.h"
#include "app/scene/gltf/accessors.h"
#include "app/scene/gltf/materials.h"
#include "app/scene/gltf/pose.h"
#include "app/scene/prepare/cameras.h"
#include "app/scene/prepare/mesh_ops.h"
#include "kernels/exec/parallel.h"

namespace lucida::gltf {
namespace {

constexpr std::size_t kMaxInstances = std::size_t{1} << 24U;

std::vector<std::string> names_of(const Json& list) {
  std::vector<std::string> names;
  for (const Json& entry : list.elements()) names.push_back(entry["name"].text(std::to_string(names.size())));
  return names;
}

/// Walks the nodes to list what the scene needs, then builds its meshes and images in parallel.
class Reader {
 public:
  Reader(const Document& document, const LoadOptions& options)
      : document_(document), nodes_(document["nodes"]) {
    for (const std::string& name : document.ignored_extensions()) {
      warn(scene_, "the extension " + name + " is not supported, and was ignored");
    }
    scene_.variants = names_of(document["extensions"]["KHR_materials_variants"]["variants"]);
    scene_.animations = names_of(document["animations"]);
    variant_ = chosen_variant(scene_, options);
    const std::optional<std::size_t> animation = chosen_animation(scene_, options);
    poses_ = pose_nodes(document, animation ? document["animations"].at(*animation) : Json(), options.time);
  }

  Scene read() {
    for (const u32 index : visible_nodes()) {
      const Json node = nodes_.at(index);
      if (node["mesh"]) add_mesh(node, poses_[index]);
      if (node["camera"]) add_camera(node, poses_[index].world);
      if (const Json light = node.extension("KHR_lights_punctual")["light"])
        add_light(light, poses_[index].world);
    }
    scene_.meshes.resize(recipes_.size());
    parallel_for(1 + recipes_.size(), [&](std::size_t job) {
      if (job == 0) {
        images_.decode_into(scene_);
      } else {
        scene_.meshes[job - 1] = build_mesh(document_, recipes_[job - 1]);
      }
    });
    return std::move(scene_);
  }

 private:
  struct UsedMaterial {
    u32 index = 0;
    UvSets uv_sets{};
  };

  /// The nodes of the default scene, in file order. A file without scenes shows all of its nodes.
  std::vector<u32> visible_nodes() const {
    const Json scenes = document_["scenes"];
    std::vector<bool> shown(poses_.size(), scenes.size() == 0);
    std::vector<Json> pending;
    if (scenes.size() > 0) {
      pending =
          (document_["scene"] ? document_["scene"].element_of(scenes) : scenes.at(0))["nodes"].elements();
    }
    while (!pending.empty()) {
      const u32 index = pending.back().index_in(nodes_);
      pending.pop_back();
      const Json node = nodes_.at(index);
      if (shown[index] || !node.extension("KHR_node_visibility")["visible"].boolean(true)) continue;
      shown[index] = true;
      for (const Json& child : node["children"].elements()) pending.push_back(child);
    }
    std::vector<u32> indices;
    for (u32 i = 0; i < shown.size(); ++i) {
      if (shown[i]) indices.push_back(i);
    }
    return indices;
  }

  UsedMaterial material_of(const Json& primitive) {
    Json index = primitive["material"];
    for (const Json& mapping : primitive.extension("KHR_materials_variants")["mappings"].elements()) {
      for (const Json& variant : mapping["variants"].elements()) {
        if (variant.integer() == variant_) index = mapping["material"];
      }
    }
    const Json source = index ? index.element_of(document_["materials"]) : Json();
    const auto [entry, is_new] = materials_.try_emplace(source.place());
    if (is_new) {
      entry->second.index = static_cast<u32>(scene_.materials.size());
      entry->second.uv_sets = add_material(document_, source, images_, scene_);
    }
    return entry->second;
  }

  std::vector<glm::mat4> joint_matrices(const Json& skin) const {
    const std::vector<Json> joints = skin["joints"].elements();
    const Json accessor = skin["inverseBindMatrices"];
    std::vector<glm::mat4> matrices =
        accessor ? read_accessor<glm::mat4>(document_, accessor) : std::vector(joints.size(), glm::mat4(1));
    if (matrices.size() < joints.size()) accessor.fail("has fewer matrices than the skin has joints");
    matrices.resize(joints.size());
    for (std::size_t i = 0; i < joints.size(); ++i) {
      matrices[i] = poses_[joints[i].index_in(nodes_)].world * glm::dmat4(matrices[i]);
    }
    return matrices;
  }

  /// Where the node's mesh appears in the node's own space: once, or many times by EXT_mesh_gpu_instancing.
  std::vector<glm::dmat4> placements(const Json& node) const {
    const Json attributes = node.extension("EXT_mesh_gpu_instancing")["attributes"];
    std::vector<NodePose> copies;
    const auto fill = [&]<class Stored, class Field>(const char* name, Field NodePose::* field) {
      if (!attributes[name]) return;
      const std::vector<Stored> values = read_accessor<Stored>(document_, attributes[name]);
      if (values.size() > kMaxInstances) attributes[name].fail("has too many instances");
      if (copies.empty()) copies.resize(values.size());
      if (values.size() != copies.size()) attributes.fail("differ in their counts");
      for (std::size_t i = 0; i < values.size(); ++i) copies[i].*field = values[i];
    };
    fill.operator()<vec3>("TRANSLATION", &NodePose::translation);
    fill.operator()<vec4>("ROTATION", &NodePose::rotation);
    fill.operator()<vec3>("SCALE", &NodePose::scale);
    std::vector<glm::dmat4> matrices(std::max<std::size_t>(copies.size(), 1), glm::dmat4(1));
    std::ranges::transform(copies, matrices.begin(), &NodePose::local);
    return matrices;
  }

  /// Primitives with the same accessors and the same pose share a mesh, whatever their materials.
  u32 mesh_of(MeshRecipe recipe, const Json& skin) {
    const Json primitive = recipe.primitive;
    std::string key = primitive["attributes"].fingerprint() + primitive["indices"].fingerprint() +
                      primitive["mode"].fingerprint() + skin.fingerprint() +
                      primitive.extension("KHR_draco_mesh_compression")["bufferView"].fingerprint() +
                      primitive["targets"].fingerprint();
    for (const u64 set : recipe.uv_sets) key += std::to_string(set) + ";";
    for (const float weight : recipe.morph_weights) key += std::to_string(float_bits(weight)) + ";";
    const auto [entry, is_new] = meshes_.try_emplace(key, recipes_.size());
    if (is_new) {
      if (skin) recipe.joints = joint_matrices(skin.element_of(document_["skins"]));
      recipes_.push_back(std::move(recipe));
    }
    return entry->second;
  }

  void add_mesh(const Json& node, const NodePose& pose) {
    const Json mesh = node["mesh"].element_of(document_["meshes"]);
    const std::string name = node["name"].text(mesh["name"].text(node.place()));
    const std::vector<glm::dmat4> copies = placements(node);
    for (const Json& primitive : mesh["primitives"].elements()) {
      if (!has_triangles(primitive)) {
        warn(scene_, "points and lines are not drawn");
        continue;
      }
      if (scene_.instances.size() + copies.size() > kMaxInstances) node.fail("makes too many instances");
      // The joints alone place a skinned mesh: its node's transform does not apply.
      const Json skin = primitive["attributes"]["JOINTS_0"] ? node["skin"] : Json();
      const UsedMaterial material = material_of(primitive);
      const u32 index = mesh_of({primitive, material.uv_sets, pose.morph_weights}, skin);
      for (const glm::dmat4& copy : copies) {
        scene_.instances.push_back({name, index, material.index, skin ? copy : pose.world * copy});
      }
    }
  }

  void add_camera(const Json& node, const glm::dmat4& world) {
    const Json source = node["camera"].element_of(document_["cameras"]);
    const bool orthographic = source["type"].text() == "orthographic";
    const double half_height = orthographic ? std::abs(source["orthographic"]["ymag"].number(0))
                                            : std::tan(source["perspective"]["yfov"].number(0) / 2);
    if (const std::optional<Camera> camera = camera_at(world, half_height, orthographic)) {
      scene_.cameras.push_back({source["name"].text(node["name"].text(source.place())), *camera});
    } else {
      warn(scene_, source.place() + " has no field of view or no direction, and was left out");
    }
  }

  void add_light(const Json& index, const glm::dmat4& world) {
    const Json source = index.element_of(document_["extensions"]["KHR_lights_punctual"]["lights"]);
    const std::string type = source["type"].text();
    PunctualLight light;
    if (type == "spot") {
      light.kind = PunctualLight::Kind::kSpot;
      const double outer = std::clamp(source["spot"]["outerConeAngle"].number(kPi / 4), 0.0, kPi / 2.0);
      light.cos_outer = static_cast<float>(std::cos(outer));
      light.cos_inner =
          static_cast<float>(std::cos(std::clamp(source["spot"]["innerConeAngle"].number(0), 0.0, outer)));
    } else if (type == "directional") {
      light.kind = PunctualLight::Kind::kDirectional;
    } else if (type != "point") {
      source["type"].fail("should be point, spot or directional");
    }
    light.position = world[3];
    if (const vec3 direction = unit_or_zero(-world[2]); direction != vec3(0)) light.direction = direction;
    light.intensity =
        max(source["color"].vector(vec3(1)) * static_cast<float>(source["intensity"].number(1)), 0.0F);
    if (const double range = source["range"].number(0); range > 0 && type != "directional") {
      light.range = static_cast<float>(range);
    }
    if (!is_finite(light.position) || !is_finite(light.intensity))
      source.fail("is too far away or too bright");
    if (light.intensity != vec3(0)) scene_.lights.push_back(light);
  }

  const Document& document_;
  Json nodes_;
  Scene scene_;
  std::optional<std::size_t> variant_;
  std::vector<NodePose> poses_;
  ImageQueue images_;
  std::map<std::string, UsedMaterial> materials_;
  std::map<std::string, u32> meshes_;
  std::vector<MeshRecipe> recipes_;
};

}  // namespace

Scene read(Bytes file, const std::filesystem::path& folder, const LoadOptions& options) {
  const Document document(std::move(file), folder);
  return Reader(document, options).read();
}

}  // namespace lucida::gltf
