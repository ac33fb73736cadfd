#include "app/io/gltf/reader.h"

#include <algorithm>

#include "app/io/gltf/accessors.h"
#include "app/io/gltf/materials.h"
#include "app/io/gltf/pose.h"
#include "app/io/prepare/cameras.h"
#include "app/io/prepare/mesh_ops.h"
#include "app/io/reading/choices.h"

namespace lucida::gltf {
namespace {

/// In unpacked bytes: what even an empty mesh takes to plan and build.
constexpr u64 kRecipeCost = 2048;

std::vector<std::string> names_of(const Json& list) {
  std::vector<std::string> names;
  for (const Json& entry : list.elements()) names.push_back(entry["name"].name(std::to_string(names.size())));
  return names;
}

/// Walks the nodes to list what the scene needs, then builds its meshes and images in parallel.
class Reader {
 public:
  explicit Reader(const Document& document)
      : document_(document), loading_(document.loading()), nodes_(document["nodes"]) {
    const LoadOptions& options = loading_.options();
    for (const std::string& name : document.ignored_extensions()) {
      warn(scene_, "the extension " + name + " is not supported, and was ignored");
    }
    scene_.variants = names_of(document["extensions"]["KHR_materials_variants"]["variants"]);
    scene_.animations = names_of(document["animations"]);
    for (const Json& animation : document["animations"].elements()) add_duration(animation);
    variant_ = chosen_variant(scene_, options);
    const std::optional<std::size_t> animation = chosen_animation(scene_, options);
    poses_ = pose_nodes(document, animation ? document["animations"].at(*animation) : Json(), options.time);
  }

  Scene read() {
    const std::vector<u32> visible = visible_nodes();
    for (const u32 index : visible) count_instances(nodes_.at(index));
    for (const u32 index : visible) {
      const Json node = nodes_.at(index);
      if (node["mesh"]) add_mesh(node, poses_[index]);
      if (node["camera"]) add_camera(node, poses_[index].world);
      if (const Json light = node.extension("KHR_lights_punctual")["light"])
        add_light(light, poses_[index].world);
    }
    scene_.meshes.resize(recipes_.size());
    images_.decode_into(scene_,
                        [&](std::size_t i, Mesh& mesh) { mesh = build_mesh(document_, recipes_[i]); });
    return std::move(scene_);
  }

 private:
  struct UsedMaterial {
    u32 index = 0;
    UvSets uv_sets{};
  };

  /// A primitive with triangles.
  struct Part {
    Json primitive;
    UsedMaterial material;
    /// The same for primitives with the same accessors, whatever their materials.
    u32 shape = 0;
  };

  /// A broken animation does not stop the model from opening in its rest pose.
  void add_duration(const Json& animation) {
    double& seconds = scene_.animation_seconds.emplace_back(0);
    try {
      seconds = duration_seconds(document_, animation);
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      warn(scene_, error.what());
    }
  }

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
    loading_.add_unpacked((kJsonValueCost + sizeof(glm::mat4)) * skin["joints"].size());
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

  static Json instancing(const Json& node) { return node.extension("EXT_mesh_gpu_instancing")["attributes"]; }

  /// How often EXT_mesh_gpu_instancing repeats the node's mesh; 0 if it does not.
  u64 copy_count(const Json& node) const {
    std::optional<u64> count;
    for (const char* name : {"TRANSLATION", "ROTATION", "SCALE"}) {
      const Json accessor = instancing(node)[name];
      if (!accessor) continue;
      const u64 own = element_count(document_, accessor);
      if (count && *count != own) instancing(node).fail("differ in their counts");
      count = own;
    }
    return count.value_or(0);
  }

  void count_instances(const Json& node) {
    if (!node["mesh"]) return;
    const u64 primitives = node["mesh"].element_of(document_["meshes"])["primitives"].size();
    loading_.add_instances(std::max<u64>(copy_count(node), 1) * std::clamp<u64>(primitives, 1, kNone));
  }

  /// Where the node's mesh appears in the node's own space: once, or many times.
  std::vector<glm::dmat4> placements(const Json& node) const {
    const auto column = [&]<class T>(const char* name, T) {
      const Json accessor = instancing(node)[name];
      return accessor ? read_accessor<T>(document_, accessor) : std::vector<T>();
    };
    const std::vector<vec3> translations = column("TRANSLATION", vec3());
    const std::vector<vec4> rotations = column("ROTATION", vec4());
    const std::vector<vec3> scales = column("SCALE", vec3());
    std::vector<glm::dmat4> matrices(std::max<u64>(copy_count(node), 1));
    for (std::size_t i = 0; i < matrices.size(); ++i) {
      NodePose pose;
      if (!translations.empty()) pose.translation = translations[i];
      if (!rotations.empty()) pose.rotation = rotations[i];
      if (!scales.empty()) pose.scale = scales[i];
      matrices[i] = pose.local();
    }
    return matrices;
  }

  const std::vector<Part>& parts_of(const Json& mesh) {
    const auto [entry, is_new] = parts_.try_emplace(mesh.place());
    if (!is_new) return entry->second;
    for (const Json& primitive : mesh["primitives"].elements()) {
      if (!has_triangles(primitive)) {
        warn(scene_, "points and lines are not drawn");
        continue;
      }
      const UsedMaterial material = material_of(primitive);
      std::string key = primitive["attributes"].fingerprint() + primitive["indices"].fingerprint() +
                        primitive["mode"].fingerprint() + primitive["targets"].fingerprint() +
                        primitive.extension("KHR_draco_mesh_compression")["bufferView"].fingerprint();
      for (const u64 set : material.uv_sets) key += std::to_string(set) + ";";
      entry->second.push_back({primitive, material, shapes_.try_emplace(key, shapes_.size()).first->second});
    }
    return entry->second;
  }

  /// Parts with the same shape and the same pose share a mesh.
  u32 mesh_of(const Part& part, const Json& skin, const std::vector<float>& morph_weights) {
    loading_.add_unpacked(kJsonValueCost * morph_weights.size());
    std::vector<u32> key = {part.shape, skin ? skin.index_in(document_["skins"]) : kNone};
    for (const float weight : morph_weights) key.push_back(float_bits(weight));
    const auto [entry, is_new] = meshes_.try_emplace(std::move(key), recipes_.size());
    if (is_new) {
      loading_.add_triangles(declared_triangles(document_, part.primitive));
      loading_.add_unpacked(kRecipeCost);
      recipes_.push_back({part.primitive, part.material.uv_sets, morph_weights});
      if (skin) recipes_.back().joints = joint_matrices(skin.element_of(document_["skins"]));
    }
    return entry->second;
  }

  void add_mesh(const Json& node, const NodePose& pose) {
    const Json mesh = node["mesh"].element_of(document_["meshes"]);
    const std::string name = node["name"].name(mesh["name"].name(node.place()));
    const std::vector<glm::dmat4> copies = placements(node);
    for (const Part& part : parts_of(mesh)) {
      // The joints alone place a skinned mesh: its node's transform does not apply.
      const Json skin = node["skin"] && part.primitive["attributes"]["JOINTS_0"] ? node["skin"] : Json();
      const u32 index = mesh_of(part, skin, pose.morph_weights);
      for (const glm::dmat4& copy : copies)
        scene_.instances.push_back({name, index, part.material.index, skin ? copy : pose.world * copy});
    }
  }

  void add_camera(const Json& node, const glm::dmat4& world) {
    const Json source = node["camera"].element_of(document_["cameras"]);
    const bool orthographic = source["type"].text() == "orthographic";
    const double half_height = orthographic ? std::abs(source["orthographic"]["ymag"].number(0))
                                            : std::tan(source["perspective"]["yfov"].number(0) / 2);
    if (const std::optional<Camera> camera = camera_at(world, half_height, orthographic)) {
      scene_.cameras.push_back({source["name"].name(node["name"].name(source.place())), *camera});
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
  Loading& loading_;
  Json nodes_;
  Scene scene_;
  std::optional<std::size_t> variant_;
  std::vector<NodePose> poses_;
  ImageQueue images_{loading_};
  std::map<std::string, UsedMaterial> materials_;
  std::map<std::string, std::vector<Part>> parts_;
  std::map<std::string, u32> shapes_;
  std::map<std::vector<u32>, u32> meshes_;
  std::vector<MeshRecipe> recipes_;
};

}  // namespace

Scene read(Bytes file, Loading& loading) {
  const Document document(std::move(file), loading);
  return Reader(document).read();
}

}  // namespace lucida::gltf
