#include "app/scene/builtin/builtin.h"

#include "app/scene/builtin/scenes.h"
#include "kernels/core/error.h"

namespace lucida {
namespace {

struct Entry {
  std::string_view name;
  Scene (*make)();
};

constexpr Entry kEntries[] = {
    {"showcase", builtin::showcase}, {"cornell", builtin::cornell}, {"spheres", builtin::spheres}};

}  // namespace

const std::vector<std::string>& builtin_scene_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> list;
    for (const Entry& entry : kEntries) list.emplace_back(entry.name);
    return list;
  }();
  return names;
}

Scene builtin_scene(std::string_view name) {
  std::string known;
  for (const Entry& entry : kEntries) {
    if (entry.name == name) {
      Scene scene = entry.make();
      scene.source = "builtin:" + std::string(name);
      return scene;
    }
    known.append(known.empty() ? "builtin:" : ", builtin:").append(entry.name);
  }
  throw Error("unknown scene 'builtin:" + std::string(name) + "': use one of " + known);
}

}  // namespace lucida
