#include "app/project/file_index.h"

#include <algorithm>
#include <ranges>

#include "app/base/wording.h"
#include "kernels/core/format.h"

namespace lucida::project {
namespace {

/// FNV-1a, which can go on from the hash of a parent's path.
u64 name_hash(std::string_view text, u64 hash = 0xcbf29ce484222325) {
  for (const char c : text) hash = (hash ^ static_cast<u8>(c)) * 0x100000001b3;
  return hash;
}

std::string_view last_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

template <class T>
Id<T> in_place_of(const Reference& reference, const std::vector<Id<T>>& list) {
  return reference.among == list.size() && reference.position < list.size() ? list[reference.position]
                                                                            : Id<T>();
}

}  // namespace

std::string quoted_reference(const Reference& reference) {
  const std::string name = in_quotes(reference.name);
  return reference.occurrence == 0 ? name : formatted("{} number {}", name, u64{reference.occurrence} + 1);
}

std::string misfit_warning(std::string_view kind, const Reference& reference, std::string_view where,
                           const std::string* heir) {
  return formatted("the {} {} is not in {}: its edit {}", kind, quoted_reference(reference), where,
                   heir == nullptr ? "is kept, but has no effect"
                                   : "went to " + in_quotes(*heir) + ", which is in its place");
}

FileIndex::FileIndex(const scene::Scene& scene)
    : nodes_(scene.file_nodes),
      materials_(scene.file_materials),
      node_entries_(nodes_.end_index()),
      material_entries_(materials_.end_index()),
      models_(scene.models.end_index()) {
  scene.models.for_each([this](Id<scene::Model> id, const scene::Model& model) {
    models_[id.index] = {.name = nodes_[model.root].name, .varies = !model.variants.empty()};
  });
  paths_.reserve(nodes_.size());
  std::vector<u32> parts;
  nodes_.for_each([&](Id<scene::Node> id, const scene::Node& node) {
    hash_path(id);
    Entry& entry = node_entries_[id.index];
    Contents& model = models_[node.model.index];
    std::vector<Id<scene::Node>>& list = node.part ? parts_[node.parent.index] : model.nodes;
    entry.position = static_cast<u32>(list.size());
    list.push_back(id);
    if (node.part) return parts.push_back(id.index);
    std::vector<u32>& namesakes = paths_[entry.hash];
    entry.occurrence = static_cast<u32>(namesakes.size());
    namesakes.push_back(id.index);
    u64& path = model.last_names.try_emplace(name_hash(last_name(node.name)), entry.hash).first->second;
    if (path != entry.hash) path = 0;
  });
  // A path that `lucida info` shows for a part finds it too.
  for (const u32 index : parts) paths_[node_entries_[index].hash].push_back(index);

  materials_.for_each([this](Id<scene::NamedMaterial> id, const scene::NamedMaterial& material) {
    Contents& model = models_[material.model.index];
    std::vector<u32>& namesakes = model.material_names[name_hash(material.name)];
    material_entries_[id.index] = {.occurrence = static_cast<u32>(namesakes.size()),
                                   .position = static_cast<u32>(model.materials.size())};
    namesakes.push_back(id.index);
    model.materials.push_back(id);
  });
}

void FileIndex::hash_path(Id<scene::Node> id) {
  std::vector<Id<scene::Node>> chain;
  for (; id && node_entries_[id.index].hash == 0; id = nodes_[id].parent) chain.push_back(id);
  for (const Id<scene::Node> below : chain | std::views::reverse) {
    const std::string& name = nodes_[below].name;
    node_entries_[below.index].hash =
        id ? name_hash(name, name_hash("/", node_entries_[id.index].hash)) : name_hash(name);
    id = below;
  }
}

Reference FileIndex::reference(Id<scene::Node> id) const {
  const scene::Node& node = nodes_[id];
  const Id<scene::Node> whole = node.part ? node.parent : id;
  const Entry& entry = node_entries_[whole.index];
  const Contents& model = models_[node.model.index];
  Reference result{.occurrence = entry.occurrence,
                   .position = entry.position,
                   .among = static_cast<u32>(model.nodes.size()),
                   .part = node.part ? node_entries_[id.index].position : kNone,
                   .ambiguous = model.last_names.at(name_hash(last_name(nodes_[whole].name))) == 0};
  std::vector<Id<scene::Node>> chain;
  for (Id<scene::Node> above = whole; above; above = nodes_[above].parent) chain.push_back(above);
  for (const Id<scene::Node> step : chain | std::views::reverse) (result.name += nodes_[step].name) += '/';
  result.name.pop_back();
  return result;
}

Reference FileIndex::reference(Id<scene::NamedMaterial> id) const {
  const Entry& entry = material_entries_[id.index];
  const Contents& model = models_[materials_[id].model.index];
  return {materials_[id].name, entry.occurrence, entry.position, static_cast<u32>(model.materials.size()),
          model.name};
}

const FileIndex::Contents* FileIndex::model_named(std::string_view name) const {
  const auto found = std::ranges::find_if(models_, [name](const Contents& model) {
    return !model.nodes.empty() && (name.empty() || model.name == name);
  });
  return found == models_.end() ? nullptr : &*found;
}

Id<scene::Node> FileIndex::bearer(u64 path, u32 occurrence) const {
  const auto found = paths_.find(path);
  return {found != paths_.end() && occurrence < found->second.size() ? found->second[occurrence] : kNone};
}

Id<scene::Node> FileIndex::node(const Reference& reference) const {
  const Id<scene::Node> found = bearer(name_hash(reference.name), reference.occurrence);
  // `lucida info` starts the opened model's paths below its root.
  return found || models_.empty()
             ? found
             : bearer(name_hash(reference.name, name_hash(models_[0].name + "/")), reference.occurrence);
}

Id<scene::NamedMaterial> FileIndex::material(const Reference& reference) const {
  const Contents* model = model_named(reference.model);
  if (model == nullptr) return {};
  const auto found = model->material_names.find(name_hash(reference.name));
  if (found == model->material_names.end() || reference.occurrence >= found->second.size()) return {};
  return {found->second[reference.occurrence]};
}

std::vector<Id<scene::Node>> FileIndex::node_heirs(const Reference& reference) const {
  const std::string_view path = reference.name;
  const Contents* model = model_named(path.substr(0, path.find('/')));
  if (model == nullptr) return {};
  std::vector<Id<scene::Node>> heirs{{}, in_place_of(reference, model->nodes)};
  const auto found = model->last_names.find(name_hash(last_name(path)));
  if (found != model->last_names.end() && !reference.ambiguous)
    heirs[0] = bearer(found->second, reference.occurrence);
  std::erase_if(heirs, [this](Id<scene::Node> id) { return !id || !nodes_[id].parent; });
  return heirs;
}

std::vector<Id<scene::NamedMaterial>> FileIndex::material_heirs(const Reference& reference) const {
  const Contents* model = model_named(reference.model);
  if (model == nullptr || model->varies) return {};
  const Id<scene::NamedMaterial> heir = in_place_of(reference, model->materials);
  return heir ? std::vector{heir} : std::vector<Id<scene::NamedMaterial>>();
}

Id<scene::Node> FileIndex::part(Id<scene::Node> node, u32 number) const {
  const auto found = parts_.find(node.index);
  if (found == parts_.end()) return number == 0 ? node : Id<scene::Node>();
  return number < found->second.size() ? found->second[number] : Id<scene::Node>();
}

bool FileIndex::varies(const Reference& material) const {
  const Contents* model = model_named(material.model);
  return model != nullptr && model->varies;
}

}  // namespace lucida::project
