#include "app/viewer/editor/selection.h"

namespace lucida::edit {

bool Selection::covers(const Scene& scene, Id<Node> node) const {
  for (const Node* entry = nullptr; node && (entry = scene.nodes.find(node)) != nullptr; node = entry->parent) {
    if (contains(node)) return true;
  }
  return false;
}

std::vector<Id<Node>> Selection::roots(const Scene& scene) const {
  std::vector<Id<Node>> roots = nodes();
  std::erase_if(roots, [&](Id<Node> node) { return covers(scene, scene.nodes[node].parent); });
  return roots;
}

void Selection::set(std::span<const Id<Node>> nodes) {
  nodes_.clear();
  active_ = {};
  add(nodes);
}

void Selection::add(std::span<const Id<Node>> nodes) {
  nodes_.insert(nodes.begin(), nodes.end());
  if (!nodes.empty()) active_ = nodes.back();
  ++version_;
}

void Selection::remove(Id<Node> node) {
  if (nodes_.erase(node) == 0) return;
  if (node == active_) active_ = empty() ? Id<Node>() : *nodes_.rbegin();
  ++version_;
}

Id<Node> clicked_node(const Scene& scene, const Selection& selection, Id<Node> hit, bool deep) {
  const Node& node = scene.nodes[hit];
  if (deep || !node.part || !node.parent) return hit;
  if (selection.empty()) return node.parent;
  const Node& active = scene.nodes[selection.active()];
  const bool among_parts = active.part && active.parent == node.parent;
  return among_parts || (selection.size() == 1 && selection.active() == node.parent) ? hit : node.parent;
}

}  // namespace lucida::edit
