#include "app/io/gltf/reader.h"

#include <algorithm>
#include <tuple>

#include "app/io/gltf/accessors.h"
#include "app/io/gltf/animations.h"
#include "app/io/gltf/attachments.h"
#include "app/io/gltf/damage.h"
#include "app/io/gltf/materials.h"
#include "app/io/gltf/nodes.h"
#include "app/io/points/splats.h"

namespace lucida::io::gltf {
namespace {

/// In unpacked bytes: what even an empty mesh takes to plan and build.
constexpr u64 kMeshCost = 2048;

std::vector<std::string> names_of(const Json& list) {
  std::vector<std::string> names;
  for (const Json& entry : list.elements()) names.push_back(entry["name"].name(std::to_string(names.size())));
  return names;
}

scene::Transform rest_transform(const Json& node) {
  const scene::Transform identity;
  return {node["translation"].vector(identity.translation), node["rotation"].vector(identity.rotation),
          node["scale"].vector(identity.scale)};
}

/// Points have no back, and glTF's default material, a rough metal, would dull a scan's colours.
void fit_to_points(scene::NamedMaterial& named, bool is_default) {
  named.name = is_default ? "points" : named.name + " points";
  if (is_default) named.material = {.base_color = vec3(1)};
  named.material.double_sided = true;
  named.material.cull_back_faces = false;
}

/// Walks the nodes to list what the scene needs, then builds its meshes and images in parallel.
class Reader {
 public:
  explicit Reader(const Document& document)
      : document_(document), loading_(document.loading()), nodes_(document["nodes"]) {
    for (const std::string& name : document.ignored_extensions()) {
      warn(asset_, "the extension " + name + " is not supported, and was ignored");
    }
    // It is in the globe's coordinates, where Z is up.
    const glm::dvec3 centre = document["extensions"]["CESIUM_RTC"]["center"].vector(glm::dvec3(0));
    asset_.translation = {centre.x, centre.z, 0 - centre.y};
    scene::Model& model = asset_.model;
    model.metres_per_unit = 1;
    model.variants = names_of(document["extensions"]["KHR_materials_variants"]["variants"]);
    variant_ = loading_.chosen_variant(model.variants);
    if (variant_ != kNone) model.variant = model.variants[variant_];
  }

  Asset read() {
    uses_ = survey_nodes(document_, animations_);
    number_nodes();
    for (u32 i = 0; i < uses_.size(); ++i) {
      if (!uses_[i].needed) continue;
      const Json node = nodes_.at(i);
      add_node(node, i, uses_[i].parent);
      if (uses_[i].shown && node["mesh"]) add_mesh(node, i);
      if (uses_[i].in_scene)
        add_attachments(document_, node, uses_[i].shown, numbers_[i], animations_, asset_);
    }
    add_loose_points();
    asset_.meshes.resize(plans_.size());
    std::vector<std::string> warnings(plans_.size());
    images_.decode_into(asset_, [&](std::size_t i, kernels::Mesh& mesh) {
      mesh = build_mesh(document_, plans_[i], warnings[i]);
    });
    warn_of_zero_fill(document_, asset_);
    for (const std::string& warning : warnings) {
      if (!warning.empty()) warn(asset_, warning);
    }
    points::splat_clouds(asset_, clouds_, loading_);
    return std::move(asset_);
  }

 private:
  struct UsedMaterial {
    u32 index = 0;
    UvSets uv_sets{};
  };

  /// A primitive with triangles or points.
  struct Part {
    Json primitive;
    bool is_cloud = false;
    UsedMaterial material;
    /// The same for primitives with the same accessors, whatever their materials.
    u32 shape = 0;
  };

  /// Finds where each node will be in the asset, with its copies after it, and counts them against the
  /// limits.
  void number_nodes() {
    numbers_.assign(uses_.size(), kNone);
    u32 next = 0;
    for (u32 i = 0; i < uses_.size(); ++i) {
      if (!uses_[i].needed) continue;
      numbers_[i] = next++;
      loading_.add_nodes(1);
      const Json node = nodes_.at(i);
      if (!uses_[i].shown || !node["mesh"]) continue;
      const u64 copies = copy_count(node);
      const u64 primitives = node["mesh"].element_of(document_["meshes"])["primitives"].size();
      loading_.add_instances(std::max<u64>(copies, 1) * std::clamp<u64>(primitives, 1, kNone));
      if (primitives > 1) loading_.add_nodes(copies);
      next += static_cast<u32>(copies);
    }
    asset_.nodes.reserve(next);
  }

  /// A mesh's weights, and since a skinned one leaves its node, the visibility of that and its ancestors.
  u32 add_mesh_animation(const Json& node, u32 index) {
    std::vector<Owner> owners = {{Owner::Kind::kWeights, index}};
    for (u32 above = node["skin"] ? index : kNone; above != kNone; above = uses_[above].parent)
      owners.push_back({Owner::Kind::kVisibility, above});
    return animations_.add(owners);
  }

  void add_node(const Json& node, u32 index, u32 parent) {
    const Json mesh = node["mesh"] ? node["mesh"].element_of(document_["meshes"]) : Json();
    const scene::Transform rest = rest_transform(node);
    std::vector<Owner> owners = {{Owner::Kind::kVisibility, index}};
    if (!node["matrix"]) owners.push_back({Owner::Kind::kNode, index});
    asset_.nodes.push_back({.name = node["name"].name(mesh["name"].name(node.place())),
                            .parent = parent == kNone ? kNone : numbers_[parent],
                            .local = node["matrix"].vector(rest.matrix()),
                            .animation = animations_.add(owners, {rest})});
  }

  UsedMaterial material_of(const Json& primitive, bool is_cloud) {
    Json index = primitive["material"];
    for (const Json& mapping : primitive.extension("KHR_materials_variants")["mappings"].elements()) {
      for (const Json& variant : mapping["variants"].elements()) {
        if (variant.integer() == variant_ && variant_ != kNone) index = mapping["material"];
      }
    }
    const Json source = index ? index.element_of(document_["materials"]) : Json();
    const auto [entry, is_new] = materials_.try_emplace({source.place(), is_cloud});
    if (is_new) {
      entry->second.index = static_cast<u32>(asset_.materials.size());
      const bool animated =
          index && animations_.add({{Owner::Kind::kMaterial, index.index_in(document_["materials"])}},
                                   {.material = entry->second.index}) != kNone;
      entry->second.uv_sets = add_material(document_, source, animated, images_, asset_);
      if (is_cloud) fit_to_points(asset_.materials.back(), !source);
    }
    return entry->second;
  }

  /// Returns kNone for a skin without joints.
  u32 skin_of(const Json& index) {
    const auto [entry, is_new] = skins_.try_emplace(index.index_in(document_["skins"]), kNone);
    const Json source = index.element_of(document_["skins"]);
    if (!is_new || source["joints"].size() == 0) return entry->second;
    scene::Skin skin;
    for (const Json& joint : source["joints"].elements())
      skin.joints.push_back({numbers_[joint.index_in(nodes_)]});
    const Json accessor = source["inverseBindMatrices"];
    if (accessor) {
      skin.inverse_binds = read_accessor<glm::mat4>(document_, accessor);
      if (skin.inverse_binds.size() < skin.joints.size())
        accessor.fail("has fewer matrices than the skin has joints");
    }
    skin.inverse_binds.resize(skin.joints.size(), glm::mat4(1));
    asset_.skins.push_back(std::move(skin));
    return entry->second = static_cast<u32>(asset_.skins.size() - 1);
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

  /// Adds a child of `owner` for each copy.
  void add_copies(const Json& node, u32 owner, u64 count) {
    const auto column = [&]<class T>(const char* name, T) {
      const Json accessor = instancing(node)[name];
      return accessor ? read_accessor<T>(document_, accessor) : std::vector<T>();
    };
    const std::vector<vec3> translations = column("TRANSLATION", vec3());
    const std::vector<vec4> rotations = column("ROTATION", vec4());
    const std::vector<vec3> scales = column("SCALE", vec3());
    const std::string name = asset_.nodes[owner].name;
    loading_.add_unpacked(count * name.size());
    for (std::size_t i = 0; i < count; ++i) {
      scene::Transform copy;
      if (!translations.empty()) copy.translation = translations[i];
      if (!rotations.empty()) copy.rotation = rotations[i];
      if (!scales.empty()) copy.scale = scales[i];
      asset_.nodes.push_back({.name = name, .parent = owner, .local = copy.matrix(), .moves_skin = true});
    }
  }

  const std::vector<Part>& parts_of(const Json& mesh) {
    const auto [entry, is_new] = parts_.try_emplace(mesh.place());
    if (!is_new) return entry->second;
    for (const Json& primitive : mesh["primitives"].elements()) {
      const Topology topology = topology_of(primitive);
      if (topology == Topology::kNone) {
        warn(asset_, "lines, points in Draco data, and primitives without positions are not drawn");
        continue;
      }
      const bool is_cloud = topology == Topology::kPoints;
      const UsedMaterial material = material_of(primitive, is_cloud);
      std::string key = primitive["attributes"].fingerprint() + primitive["indices"].fingerprint() +
                        primitive["mode"].fingerprint() + primitive["targets"].fingerprint() +
                        primitive.extension("KHR_draco_mesh_compression")["bufferView"].fingerprint();
      for (const u64 set : material.uv_sets) key += std::to_string(set) + ";";
      entry->second.push_back(
          {primitive, is_cloud, material, shapes_.try_emplace(key, shapes_.size()).first->second});
    }
    return entry->second;
  }

  /// Parts of the same shape share a mesh, if they deform in the same ways.
  u32 mesh_of(const Part& part, u32 skin, bool morphs) {
    const auto joints = static_cast<u32>(skin == kNone ? 0 : asset_.skins[skin].joints.size());
    const auto [entry, is_new] = meshes_.try_emplace({part.shape, joints, morphs}, plans_.size());
    if (!is_new) return entry->second;
    if (part.is_cloud) {
      point_count_ += declared_corners(document_, part.primitive);
      points::check_point_count(point_count_);
      clouds_.push_back(entry->second);
    } else {
      loading_.add_triangles(declared_triangles(document_, part.primitive));
    }
    loading_.add_unpacked(kMeshCost);
    plans_.push_back({part.primitive, part.material.uv_sets, joints, morphs});
    return entry->second;
  }

  void add_mesh(const Json& node, u32 index) {
    const Json mesh = node["mesh"].element_of(document_["meshes"]);
    const std::vector<float> weights = (node["weights"] ? node : mesh)["weights"].numbers();
    loading_.add_unpacked(kJsonValueCost * weights.size());
    const bool morphs = animations_.has({Owner::Kind::kWeights, index});
    const u32 animation = add_mesh_animation(node, index);
    const bool weighted = morphs || std::ranges::any_of(weights, [](float w) { return w != 0; });

    const auto copies = static_cast<u32>(copy_count(node));
    if (copies > 0) add_copies(node, numbers_[index], copies);
    const u32 first = numbers_[index] + (copies > 0 ? 1 : 0);
    const u32 last = numbers_[index] + copies;
    const bool only_points = std::ranges::all_of(parts_of(mesh), &Part::is_cloud);
    for (const Part& part : parts_of(mesh)) {
      Asset::Primitive primitive{.material = part.material.index};
      if (node["skin"] && part.primitive["attributes"]["JOINTS_0"]) primitive.skin = skin_of(node["skin"]);
      const std::size_t targets = weighted ? part.primitive["targets"].size() : 0;
      primitive.mesh = mesh_of(part, primitive.skin, targets > 0);
      if (targets > 0 || primitive.skin != kNone) primitive.animation = animation;
      primitive.morph_weights.assign(weights.data(), weights.data() + std::min(targets, weights.size()));
      if (morphs) primitive.morph_weights.resize(targets);
      loading_.add_unpacked(sizeof(float) * primitive.morph_weights.size() * (last - first + 1));
      for (primitive.node = first; primitive.node <= last; ++primitive.node)
        (part.is_cloud && !only_points ? loose_points_ : asset_.primitives).push_back(primitive);
    }
  }

  /// Points that share a mesh with triangles get a node beside it. As parts they would change what the paths
  /// in the projects of release 0.1 name.
  void add_loose_points() {
    for (Asset::Primitive& primitive : loose_points_) {
      Asset::FileNode node = asset_.nodes[primitive.node];
      node.name += " points";
      if (node.animation != kNone) {
        for (const scene::Channel& channel : asset_.animations[node.animation].channels)
          loading_.add_unpacked(sizeof(float) * (channel.times.size() + channel.values.size()));
        asset_.animations.push_back(asset_.animations[node.animation]);
        node.animation = static_cast<u32>(asset_.animations.size() - 1);
      }
      primitive.node = static_cast<u32>(asset_.nodes.size());
      asset_.nodes.push_back(std::move(node));
      asset_.primitives.push_back(std::move(primitive));
    }
  }

  const Document& document_;
  Loading& loading_;
  Json nodes_;
  Asset asset_;
  u32 variant_ = kNone;
  Animations animations_{document_, asset_};
  std::vector<NodeUse> uses_;
  /// By node of the file: its index in the asset, or kNone.
  std::vector<u32> numbers_;
  ImageQueue images_{loading_};
  std::map<std::pair<std::string, bool>, UsedMaterial> materials_;
  std::map<std::string, std::vector<Part>> parts_;
  std::map<std::string, u32> shapes_;
  std::map<u32, u32> skins_;
  std::map<std::tuple<u32, u32, bool>, u32> meshes_;
  std::vector<MeshPlan> plans_;
  /// The plans that are of points.
  std::vector<u32> clouds_;
  u64 point_count_ = 0;
  std::vector<Asset::Primitive> loose_points_;
};

}  // namespace

Asset read(Bytes file, Loading& loading) {
  const Document document(std::move(file), loading);
  return Reader(document).read();
}

}  // namespace lucida::io::gltf
