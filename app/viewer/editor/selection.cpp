#include "app/viewer/editor/selection.h"

namespace lucida::viewer::edit {

bool Selection::covers(const scene::Scene& scene, Id<scene::Node> node) const {
  for (const scene::Node* entry = nullptr; node && (entry = scene.nodes.find(node)) != nullptr;
       node = entry->parent) {
    if (contains(node)) return true;
  }
  return false;
}

void Selection::refresh(const scene::Scene& scene) {
  if (nodes_ == indexed_ && scene.nodes == checked_) return;
  checked_ = scene.nodes;
  std::erase_if(nodes_, [&scene](Id<scene::Node> node) { return scene.nodes.find(node) == nullptr; });
  if (nodes_ != indexed_) set(nodes_);
}

void Selection::set(scene::NodeList nodes) {
  index_.clear();
  std::erase_if(nodes, [this](Id<scene::Node> node) { return !index_.insert(node.index).second; });
  nodes_ = indexed_ = std::move(nodes);
  ++version_;
}

void Selection::toggle(Id<scene::Node> node) {
  scene::NodeList nodes = nodes_;
  if (std::erase(nodes, node) == 0) nodes.push_back(node);
  set(std::move(nodes));
}

Id<scene::Node> clicked_node(const scene::Scene& scene, const Selection& selection, Id<scene::Node> hit,
                             bool deep) {
  const scene::Node& node = scene.nodes[hit];
  if (deep || !node.part || !node.parent) return hit;
  if (selection.empty()) return node.parent;
  const scene::Node& active = scene.nodes[selection.active()];
  const bool among_parts = active.part && active.parent == node.parent;
  return among_parts || (selection.size() == 1 && selection.active() == node.parent) ? hit : node.parent;
}

}  // namespace lucida::viewer::edit
