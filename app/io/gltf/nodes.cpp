#include "app/io/gltf/nodes.h"

namespace lucida::io::gltf {
namespace {

void find_parents(const Json& nodes, const Loading& loading, std::vector<NodeUse>& uses) {
  for (u32 i = 0; i < uses.size(); ++i) {
    for (const Json& child : nodes.at(i)["children"].elements()) {
      u32& parent = uses[child.index_in(nodes)].parent;
      if (parent != kNone) child.fail("names a node that already has a parent");
      parent = i;
    }
  }

  // With one parent at most, the nodes that no root leads to are in a cycle or below one.
  std::vector<u32> order;
  for (u32 i = 0; i < uses.size(); ++i) {
    if (uses[i].parent == kNone) order.push_back(i);
  }
  std::vector<u32> depths(uses.size(), 1);
  for (std::size_t done = 0; done < order.size(); ++done) {
    const u32 i = order[done];
    loading.check_cancelled();
    if (uses[i].parent != kNone) depths[i] = depths[uses[i].parent] + 1;
    loading.check_depth(depths[i], "the nodes");
    for (const Json& child : nodes.at(i)["children"].elements()) order.push_back(child.index_in(nodes));
  }
  if (order.size() < uses.size()) nodes.fail("form a cycle");
}

void mark_shown(const Document& document, const Animations& animations, std::vector<NodeUse>& uses) {
  const Json scenes = document["scenes"];
  const Json nodes = document["nodes"];
  // Each node to come, and whether its parent is shown.
  std::vector<std::pair<u32, bool>> pending;
  for (u32 i = 0; i < uses.size() && scenes.size() == 0; ++i) {
    if (uses[i].parent == kNone) pending.emplace_back(i, true);
  }
  for (const Json& root :
       (document["scene"] && scenes.size() > 0 ? document["scene"].element_of(scenes) : scenes.at(0))["nodes"]
           .elements())
    pending.emplace_back(root.index_in(nodes), true);
  while (!pending.empty()) {
    const auto [index, parent_shown] = pending.back();
    pending.pop_back();
    const Json node = nodes.at(index);
    const bool shown = parent_shown && (node.extension("KHR_node_visibility")["visible"].boolean(true) ||
                                        animations.has({Owner::Kind::kVisibility, index}));
    NodeUse& use = uses[index];
    if (use.shown || (use.in_scene && !shown)) continue;
    use.in_scene = true;
    use.shown = shown;
    for (const Json& child : node["children"].elements()) pending.emplace_back(child.index_in(nodes), shown);
  }
}

void mark_needed(const Document& document, std::vector<NodeUse>& uses) {
  const Json nodes = document["nodes"];
  const Json skins = document["skins"];
  const auto need = [&uses](u32 index) {
    for (; index != kNone && !uses[index].needed; index = uses[index].parent) uses[index].needed = true;
  };
  std::vector<bool> seen(skins.size());
  for (u32 i = 0; i < uses.size(); ++i) {
    if (uses[i].in_scene && nodes.at(i)["camera"]) need(i);
    if (!uses[i].shown) continue;
    need(i);
    const Json skin = nodes.at(i)["skin"];
    if (!skin || seen[skin.index_in(skins)]) continue;
    seen[skin.index_in(skins)] = true;
    for (const Json& joint : skin.element_of(skins)["joints"].elements()) need(joint.index_in(nodes));
  }
}

}  // namespace

std::vector<NodeUse> survey_nodes(const Document& document, const Animations& animations) {
  std::vector<NodeUse> uses(document["nodes"].size());
  find_parents(document["nodes"], document.loading(), uses);
  mark_shown(document, animations, uses);
  mark_needed(document, uses);
  return uses;
}

}  // namespace lucida::io::gltf
