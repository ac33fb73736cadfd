#include "app/batch/matte_names.h"

#include <bit>
#include <map>

#include <nlohmann/json.hpp>

#include "kernels/core/format.h"

namespace lucida::batch {
namespace {

/// Gives out ids that differ, and lists them.
class Manifest {
 public:
  float add(const std::string& wanted) {
    // The hash is of the name as the manifest holds it, in UTF-8.
    const std::string stem = nlohmann::json::parse(
        nlohmann::json(wanted).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    std::string name = stem;
    for (int& number = last_numbers_.try_emplace(stem, 1).first->second; entries_.contains(name);)
      name = formatted("{} {}", stem, ++number);
    const float id = matte_id(name);
    entries_[name] = formatted("{:08x}", std::bit_cast<u32>(id));
    return id;
  }

  std::string text() const { return entries_.dump(-1, ' ', true); }

 private:
  nlohmann::json entries_ = nlohmann::json::object();
  std::map<std::string, int> last_numbers_;
};

bool has_surface(const scene::Node& node) {
  const auto* light = std::get_if<scene::Light>(&node.content);
  if (light == nullptr) return static_cast<bool>(material_of(node));
  return light->kind == scene::Light::Kind::kSoft || (light->is_panel() && light->camera_visible);
}

std::string or_else(const std::string& name, const char* fallback) { return name.empty() ? fallback : name; }

/// As `lucida info` gives it, but from no more than the last few names.
std::string object_path(const scene::Scene& scene, Id<scene::Node> id) {
  constexpr int kMostNames = 16;
  const scene::Model* opened = scene.models.find({0});
  std::string path = or_else(scene.nodes[id].name, "object");
  for (int names = 1; names < kMostNames; ++names) {
    id = scene.nodes[id].parent;
    if (!id || (opened != nullptr && id == opened->root)) break;
    path.insert(0, scene.nodes[id].name + "/");
  }
  return path;
}

}  // namespace

u32 murmur_hash3(std::string_view text) {
  u32 hash = 0;
  for (std::size_t at = 0; at < text.size(); at += 4) {
    const std::string_view block = text.substr(at, 4);
    u32 word = 0;
    for (std::size_t i = 0; i < block.size(); ++i) word |= u32{static_cast<u8>(block[i])} << (8 * i);
    hash ^= std::rotl(word * 0xcc9e2d51U, 15) * 0x1b873593U;
    if (block.size() == 4) hash = std::rotl(hash, 13) * 5 + 0xe6546b64U;
  }
  hash ^= static_cast<u32>(text.size());
  hash = (hash ^ hash >> 16U) * 0x85ebca6bU;
  hash = (hash ^ hash >> 13U) * 0xc2b2ae35U;
  return hash ^ hash >> 16U;
}

float matte_id(std::string_view name) {
  constexpr u32 kExponent = 0xffU << 23U;
  const u32 hash = murmur_hash3(name);
  const bool ordinary = (hash & kExponent) != 0 && (hash & kExponent) != kExponent;
  return std::bit_cast<float>(ordinary ? hash : hash ^ 1U << 23U);
}

MatteNames matte_names(const scene::Scene& scene, bool with_ground) {
  // Each node that has a surface, and the object that it is or is a part of.
  std::map<Id<scene::Node>, Id<scene::Node>> surfaces;
  std::map<Id<scene::Node>, float> object_ids;
  std::map<std::string, int> bearers;
  scene.nodes.for_each([&](Id<scene::Node> id, const scene::Node& node) {
    if (!has_surface(node)) return;
    const Id<scene::Node> object = surfaces[id] = node.part && node.parent ? node.parent : id;
    if (object_ids.emplace(object, 0).second) ++bearers[scene.nodes[object].name];
  });

  Manifest objects;
  for (auto& [object, id] : object_ids) {
    const std::string& name = scene.nodes[object].name;
    id = objects.add(bearers[name] == 1 && !name.empty() ? name : object_path(scene, object));
  }
  Manifest materials;
  std::map<Id<scene::NamedMaterial>, float> material_ids;
  for (const auto& [surface, object] : surfaces) material_ids[material_of(scene.nodes[surface])] = 0;
  for (auto& [material, id] : material_ids)
    id = materials.add(material ? or_else(scene.materials[material].name, "material") : "light");

  MatteNames names{.nodes = std::vector<kernels::MatteIds>(scene.nodes.end_index()),
                   .ground = with_ground ? kernels::MatteIds{objects.add("ground"), materials.add("ground")}
                                         : kernels::MatteIds{},
                   .manifests = {objects.text(), materials.text()}};
  for (const auto& [surface, object] : surfaces)
    names.nodes[surface.index] = {object_ids[object], material_ids[material_of(scene.nodes[surface])]};
  scene.nodes.for_each([&](Id<scene::Node> id, const scene::Node& node) {
    if (std::holds_alternative<scene::Label>(node.content) && node.parent)
      names.nodes[id.index] = names.nodes[node.parent.index];
  });
  return names;
}

}  // namespace lucida::batch
