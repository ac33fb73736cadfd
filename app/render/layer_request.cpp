#include "app/render/layer_request.h"

#include <utility>

namespace lucida::render {

Id<scene::Node> sole_surface(const scene::PosedScene& posed, Id<scene::Node> node) {
  Id<scene::Node> found;
  for (std::vector<Id<scene::Node>> pending{node}; !pending.empty();) {
    const Id<scene::Node> id = pending.back();
    pending.pop_back();
    if (material_of(posed.scene().nodes[id]) && std::exchange(found, id)) return {};
    pending.insert(pending.end(), posed.children(id).begin(), posed.children(id).end());
  }
  return found;
}

int node_id(const scene::PosedScene& posed, Id<scene::Node> node) {
  const bool group = std::holds_alternative<std::monostate>(posed.scene().nodes[node].content);
  const Id<scene::Node> surface = group ? sole_surface(posed, node) : Id<scene::Node>();
  return layer_id((surface ? surface : node).index);
}

}  // namespace lucida::render
