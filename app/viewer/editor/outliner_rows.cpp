#include "app/viewer/editor/outliner_rows.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "app/base/wording.h"

namespace lucida::edit {

void OutlinerRows::update(const PosedScene& posed, std::string_view filter) {
  std::string words = lower_case(filter);
  stale_ = stale_ || words != filter_;
  filter_ = std::move(words);
  notice_changes(posed);
  if (std::exchange(stale_, false)) list(posed);
}

void OutlinerRows::notice_changes(const PosedScene& posed) {
  const Scene earlier = std::exchange(scene_, posed.scene());
  scene_.nodes.for_each_change(earlier.nodes, [this](Id<Node> /*id*/, const Node* was, const Node* now) {
    stale_ = stale_ || was == nullptr || now == nullptr || was->parent != now->parent ||
             (filtered() && (was->name != now->name || material_of(*was) != material_of(*now)));
  });
  if (!earlier.nodes.empty()) return;
  // At first it is open down to where the hierarchy branches.
  for (std::span<const Id<Node>> level = posed.children({}); level.size() == 1; level = posed.children(level[0]))
    set_expanded(level[0], true);
}

std::vector<bool> OutlinerRows::passing_nodes() const {
  const auto passes = [this](const std::string& name) {
    return lower_case(name).find(filter_) != std::string::npos;
  };
  std::vector<bool> passing(scene_.nodes.end_index());
  scene_.nodes.for_each([&](Id<Node> id, const Node& node) {
    const Id<NamedMaterial> material = material_of(node);
    if (!passes(node.name) && !(material && passes(scene_.materials[material].name))) return;
    for (; id && !passing[id.index]; id = scene_.nodes[id].parent) passing[id.index] = true;
  });
  return passing;
}

void OutlinerRows::list(const PosedScene& posed) {
  ++listings_;
  rows_.clear();
  deepest_ = 0;
  const std::vector<bool> passing = filtered() ? passing_nodes() : std::vector<bool>();
  std::vector<Row> pending;
  const auto open = [&](Id<Node> parent, u32 depth) {
    for (const Id<Node> child : posed.children(parent) | std::views::reverse) {
      if (!filtered() || passing[child.index]) pending.push_back({child, depth});
    }
  };
  for (open({}, 0); !pending.empty();) {
    const Row row = rows_.emplace_back(pending.back());
    pending.pop_back();
    deepest_ = std::max(deepest_, row.depth);
    if (expanded(row.node)) open(row.node, row.depth + 1);
  }
}

std::optional<std::size_t> OutlinerRows::find(Id<Node> node) const {
  const auto found = std::ranges::find(rows_, node, &Row::node);
  return found == rows_.end() ? std::nullopt : std::optional<std::size_t>(found - rows_.begin());
}

void OutlinerRows::set_expanded(Id<Node> node, bool open) {
  stale_ |= open ? expanded_.insert(node).second : expanded_.erase(node) > 0;
}

void OutlinerRows::reveal(const Scene& scene, Id<Node> node) {
  while ((node = scene.nodes[node].parent)) set_expanded(node, true);
}

}  // namespace lucida::edit
