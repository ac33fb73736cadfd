#include "app/project/catalog.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace lucida {

Reference Names::reference(u32 index) const {
  const auto earlier = std::count(names_.begin(), names_.begin() + index, names_[index]);
  return {std::string(names_[index]), static_cast<u32>(earlier), index, size()};
}

std::vector<u32> Names::match(std::span<const Reference* const> references, bool by_position) const {
  if (references.empty()) return {};
  std::unordered_map<std::string_view, std::vector<u32>> bearers;
  for (const Reference* reference : references) bearers[reference->name];
  for (u32 i = 0; i < size(); ++i) {
    if (const auto found = bearers.find(names_[i]); found != bearers.end()) found->second.push_back(i);
  }

  std::vector<u32> indices(references.size(), kNone);
  std::vector<bool> taken(size());
  const auto claim = [&](std::size_t i, u32 index) {
    if (taken[index]) return;
    taken[index] = true;
    indices[i] = index;
  };
  for (std::size_t i = 0; i < references.size(); ++i) {
    const std::vector<u32>& named = bearers[references[i]->name];
    if (references[i]->occurrence < named.size()) claim(i, named[references[i]->occurrence]);
  }
  for (std::size_t i = 0; by_position && i < references.size(); ++i) {
    const Reference& reference = *references[i];
    const bool gone = reference.occurrence >= bearers[reference.name].size();
    if (gone && reference.among == size() && reference.position < size()) claim(i, reference.position);
  }
  return indices;
}

Catalog::Catalog(const Scene& scene) {
  const auto count = static_cast<u32>(scene.instances.size());
  for (u32 begin = 0, end = 0; begin < count; begin = end) {
    while (end < count && scene.instances[end].name == scene.instances[begin].name) ++end;
    add_namesakes(scene, begin, end);
  }
  for (const std::string& name : scene.material_names) materials_.add(name);
  for (const SceneSphere& sphere : scene.spheres) objects_.add(materials_[sphere.material]);
  for (const PunctualLight& light : scene.lights) {
    using enum PunctualLight::Kind;
    lights_.add(light.kind == kPoint ? "point light" : light.kind == kSpot ? "spot light" : "sun");
  }
}

void Catalog::add_namesakes(const Scene& scene, u32 begin, u32 end) {
  const auto add = [&](std::span<const u32> parts) {
    instances_.insert(instances_.end(), parts.begin(), parts.end());
    starts_.push_back(static_cast<u32>(instances_.size()));
    objects_.add(scene.instances[begin].name);
  };
  const auto run = std::span(scene.instances).subspan(begin, end - begin);
  if (std::ranges::all_of(run,
                          [&run](const SceneInstance& instance) { return instance.mesh == run[0].mesh; })) {
    for (u32 i = begin; i < end; ++i) add({&i, 1});
    return;
  }

  // A mesh that appears again in the same place belongs to another copy, which an animation may move away.
  struct Place {
    std::map<u32, u32> uses_of_mesh;
    std::vector<std::size_t> objects;
  };
  std::unordered_map<std::string_view, Place> places;
  std::vector<std::vector<u32>> objects;
  for (u32 i = begin; i < end; ++i) {
    const SceneInstance& instance = scene.instances[i];
    Place& place = places[{reinterpret_cast<const char*>(&instance.transform), sizeof instance.transform}];
    const u32 copy = place.uses_of_mesh[instance.mesh]++;
    if (copy == place.objects.size()) {
      place.objects.push_back(objects.size());
      objects.emplace_back();
    }
    objects[place.objects[copy]].push_back(i);
  }
  for (const std::vector<u32>& parts : objects) add(parts);
}

std::span<const u32> Catalog::instances(u32 object) const {
  if (object >= mesh_objects()) return {};
  return std::span(instances_).subspan(starts_[object], starts_[object + 1] - starts_[object]);
}

u32 Catalog::parts(u32 object) const { return std::max<u32>(instances(object).size(), 1); }

}  // namespace lucida
