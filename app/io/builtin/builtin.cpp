#include "app/io/builtin/builtin.h"

#include <charconv>

#include "app/io/builtin/parts.h"
#include "app/io/builtin/scenes.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida::io {
namespace {

struct Entry {
  std::string_view name;
  scene::Scene (*make)();
};

constexpr Entry kEntries[] = {{"showcase", builtin::showcase}, {"cornell", builtin::cornell},
                              {"spheres", builtin::spheres},   {"drink", builtin::drink},
                              {"gem", builtin::gem},           {"pool", builtin::pool}};

/// A scene whose name ends in its size.
struct SizedEntry {
  std::string_view prefix;
  /// The size that lists offer.
  std::string_view example;
  std::string_view unit;
  u32 most;
  scene::Scene (*make)(u32);
};

constexpr SizedEntry kSizedEntries[] = {{"terrain-", "500k", "triangles", 200'000'000, builtin::terrain},
                                        {"forest-", "10k", "trees", 10'000'000, builtin::forest}};

/// A count such as 2500, 100k or 2.5M.
u32 parse_size(const SizedEntry& entry, std::string_view text) {
  double count = 0;
  const char* end = text.data() + text.size();
  const std::string_view suffix(std::from_chars(text.data(), end, count).ptr, end);
  count *= suffix.empty()                   ? 1
           : suffix == "k" || suffix == "K" ? 1e3
           : suffix == "m" || suffix == "M" ? 1e6
                                            : 0;
  if (!(count >= 1 && count <= entry.most)) {
    throw Error(formatted("builtin:{} takes a number of {} from 1 to {}m, such as {}, not '{}'", entry.prefix,
                          entry.unit, entry.most / 1'000'000, entry.example, text));
  }
  return static_cast<u32>(std::round(count));
}

/// Every material belongs to a model, so one that a script makes is this model's, with the ball deleted.
scene::Scene material_ball() {
  scene::Scene scene = builtin::empty_scene({}, {});
  scene.models.edit({0}).views.clear();
  builtin::add_sphere(
      scene, vec3(0),
      {.material = builtin::add_material(scene, "material", {.specular = 1, .roughness = 0.5F})});
  return scene;
}

scene::Scene make_scene(std::string_view name) {
  if (name == "material") return material_ball();
  for (const Entry& entry : kEntries) {
    if (entry.name == name) return entry.make();
  }
  for (const SizedEntry& entry : kSizedEntries) {
    if (name.starts_with(entry.prefix))
      return entry.make(parse_size(entry, name.substr(entry.prefix.size())));
  }
  std::string known;
  for (const std::string& other : builtin_scene_names())
    known += (known.empty() ? "builtin:" : ", builtin:") + other;
  throw Error("unknown scene 'builtin:" + std::string(name) + "': use one of " + known);
}

}  // namespace

const std::vector<std::string>& builtin_scene_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> list;
    for (const Entry& entry : kEntries) list.emplace_back(entry.name);
    for (const SizedEntry& entry : kSizedEntries)
      list.push_back(std::string(entry.prefix).append(entry.example));
    return list;
  }();
  return names;
}

scene::Scene builtin_scene(std::string_view name) {
  scene::Scene scene = make_scene(name);
  scene::Model& model = scene.models.edit({0});
  model.source = "builtin:" + std::string(name);
  scene.nodes.edit(model.root).name = name;
  scene.file_nodes = scene.nodes;
  scene.file_materials = scene.materials;
  return scene;
}

}  // namespace lucida::io
