// From models and overrides to a scene.
#include <algorithm>
#include <map>
#include <set>

#include "app/base/wording.h"
#include "app/project/apply_edits.h"
#include "app/project/overrides.h"
#include "app/scene/models.h"
#include "app/scene/pose_edits.h"
#include "kernels/core/format.h"

namespace lucida::project {
namespace {

void name_model(scene::Scene& scene, Id<scene::Model> model, const std::string& wanted) {
  std::set<std::string> taken;
  scene.models.for_each([&](Id<scene::Model> id, const scene::Model& other) {
    if (id != model) taken.insert(scene.file_nodes[other.root].name);
  });
  const Id<scene::Node> root = scene.models[model].root;
  const std::string stem = wanted.empty() ? scene.nodes[root].name : wanted;
  std::string name = stem;
  for (int number = 2; taken.contains(name); ++number) name = formatted("{} {}", stem, number);
  if (name == scene.nodes[root].name) return;
  scene.nodes.edit(root).name = name;
  scene.file_nodes.set(root, scene.nodes.share(root));
}

}  // namespace

Id<scene::Model> add_model(scene::Scene& scene, const scene::Scene& loaded, const std::string& name) {
  Id<scene::Model> id{0};
  if (scene == scene::Scene()) {
    scene = loaded;
  } else {
    id = append(scene, loaded);
  }
  name_model(scene, id, name);
  return id;
}

scene::Scene build_scene(const Overrides& overrides, std::span<const scene::Scene> loaded,
                         Overrides& misfits) {
  scene::Scene scene;
  std::map<u32, Id<scene::Node>> added;
  std::size_t reserved = 0;
  const auto reserve_nodes = [&](std::size_t count) {
    for (; reserved < std::min(count, overrides.added.size()); ++reserved)
      added[overrides.added[reserved].node.added] = scene.nodes.add({});
  };
  const bool opened_is_gone = overrides.models.front().deleted;
  if (opened_is_gone) {
    // It holds id 0, and gives the units, while the others are added.
    scene.file_nodes.add({});
    scene.models.add(
        {.root = scene.nodes.add({}), .metres_per_unit = overrides.models.front().metres_per_unit});
  }
  auto next = loaded.begin();
  for (const ModelEntry& entry : overrides.models) {
    if (entry.deleted) continue;
    if (!scene.models.empty()) reserve_nodes(entry.after);
    const Id<scene::Model> id = add_model(scene, *next++, entry.name);
    if (entry.up && first_tile(scene, id) == id) set_up_axis(scene, id, *entry.up);
    set_clip(scene, id, entry.clip);
    if (!entry.clip.empty() && find_clip(scene.models[id], entry.clip) == kNone)
      misfits.warnings.push_back(
          formatted("{} has no animation {}", in_quotes(entry.source), in_quotes(entry.clip)));
  }
  reserve_nodes(overrides.added.size());
  if (opened_is_gone) {
    scene.models.erase({0});
    scene.nodes.erase({0});
    scene.file_nodes.erase({0});
  }
  if (overrides.has_edits() && !overrides.version1) apply_edits(scene, overrides, std::move(added), misfits);
  return scene;
}

}  // namespace lucida::project
