#include "app/io/threemf/reader.h"

#include <algorithm>

#include "app/base/wording.h"
#include "app/io/threemf/surfaces.h"

namespace lucida::io::threemf {
namespace {

std::string root_part_name(const zip::Archive& package, Loading& loading) {
  constexpr const char* kRelationships = "_rels/.rels";
  std::string name = "/3D/3dmodel.model";
  if (!package.contains(kRelationships)) return name;
  read_tags(kRelationships, package.read(kRelationships), loading, [&name](const Tag& tag) {
    if (tag.name == "Relationship" && tag.text("Type").ends_with("/3dmodel")) name = tag.text("Target");
  });
  return name;
}

/// Walks from the build's items down through the components, and reads each model part when it is first
/// named.
class Reader {
 public:
  Reader(Bytes file, Loading& loading) : loading_(loading), package_(std::move(file), loading) {}

  Asset read() {
    const ModelPart& root = part_named(root_part_name(package_, loading_));
    root_ = &root;
    asset_.model.metres_per_unit = root.metres_per_unit;
    asset_.model.file_up = asset_.model.up = scene::Axis::kZ;
    for (Component item : root.build) {
      item.transform = glm::dmat3(1, 0, 0, 0, 0, -1, 0, 1, 0) * item.transform;
      add_component(root, item, kNone, {});
    }
    if (asset_.primitives.empty()) {
      const std::vector<std::string>& warnings = asset_.model.warnings;
      throw Error("the model has no triangles: " +
                  (warnings.empty() ? "its build is empty. If it is a sliced plate, save the project instead"
                                    : warnings.front()));
    }
    images_.decode_into(asset_, [](std::size_t, kernels::Mesh&) {});
    return std::move(asset_);
  }

 private:
  const ModelPart& part_named(const std::string& name) {
    const auto [entry, is_new] = parts_.try_emplace(name);
    if (is_new) entry->second = read_model_part(name, package_.read(name), loading_, asset_);
    return entry->second;
  }

  const SlicerObject& settings_of(const ModelPart& part, u32 object) const {
    static const SlicerObject none;
    const auto found = slicer_.objects.find(object);
    return &part == root_ && found != slicer_.objects.end() ? found->second : none;
  }

  /// `volume` is what the slicer says of this component.
  void add_component(const ModelPart& owner, const Component& component, u32 parent, const Volume& volume) {
    const ModelPart& part = component.path.empty() ? owner : part_named(component.path);
    const auto found = part.objects.find(component.object);
    if (found == part.objects.end()) throw Error("there is no object " + std::to_string(component.object));
    const Object& object = found->second;
    if (!open_.insert(&object).second) throw Error("the components form a cycle");
    loading_.check_depth(open_.size(), "the components");
    loading_.add_nodes(1);

    const SlicerObject& settings = settings_of(part, component.object);
    const auto node = static_cast<u32>(asset_.nodes.size());
    Asset::FileNode& added = asset_.nodes.emplace_back();
    added = {"object " + std::to_string(component.object), parent, component.transform};
    for (const std::string* name : {&object.name, &settings.name, &volume.name}) {
      if (!name->empty()) added.name = *name;
    }
    for (int axis = 0; axis < 3; ++axis) added.local[axis] *= part.metres_per_unit / owner.metres_per_unit;

    const u32 extruder = volume.extruder > 0 ? volume.extruder : settings.extruder;
    if (!object.triangles.empty()) add_meshes(object, part, settings, extruder, node);
    for (std::size_t i = 0; i < object.components.size(); ++i) {
      Volume inner = volume_of(settings, i, object.components[i].object);
      if (inner.extruder == 0) inner.extruder = extruder;
      if (inner.printed) add_component(part, object.components[i], node, inner);
    }
    open_.erase(&object);
  }

  /// By its place, since several components may share an object, or else by its id.
  Volume volume_of(const SlicerObject& settings, std::size_t place, u32 object) const {
    const auto& volumes = settings.components;
    if (place < volumes.size() && volumes[place].first == object) return volumes[place].second;
    loading_.add_unpacked(volumes.size());
    const auto found = std::ranges::find(volumes, object, &std::pair<u32, Volume>::first);
    return found == volumes.end() ? Volume() : found->second;
  }

  void add_meshes(const Object& object, const ModelPart& part, const SlicerObject& settings, u32 extruder,
                  u32 node) {
    const bool seen = !built_.insert(&object).second;
    const auto [entry, is_new] = meshes_.try_emplace({&object, extruder});
    if (is_new) {
      if (seen) loading_.add_triangles(object.triangles.size());
      loading_.add_unpacked(object.vertices.size() * sizeof(vec3));
      entry->second = surfaces_.add(object, part.properties, settings.runs, extruder);
    }
    loading_.add_instances(entry->second.size());
    for (const Asset::Primitive& primitive : entry->second)
      asset_.primitives.emplace_back(primitive).node = node;
  }

  Loading& loading_;
  zip::Archive package_;
  Asset asset_;
  SlicerProject slicer_ = read_slicer_project(package_, loading_, asset_);
  ImageQueue images_{loading_};
  Surfaces surfaces_{package_, slicer_.filaments, images_, asset_};
  std::map<std::string, ModelPart> parts_;
  const ModelPart* root_ = nullptr;
  /// The objects from a build item down to the one that is being added.
  std::set<const Object*> open_;
  std::set<const Object*> built_;
  /// By object and extruder.
  std::map<std::pair<const Object*, u32>, std::vector<Asset::Primitive>> meshes_;
};

}  // namespace

Asset read(Bytes file, Loading& loading) {
  loading.chosen_variant({});  // the format has none, so naming one is an error
  return Reader(std::move(file), loading).read();
}

}  // namespace lucida::io::threemf
