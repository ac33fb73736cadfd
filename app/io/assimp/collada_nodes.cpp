#include "app/io/assimp/collada_nodes.h"

#include <algorithm>
#include <map>
#include <vector>

#include "app/base/text.h"
#include "app/io/reading/text.h"
#include "kernels/core/error.h"

namespace lucida::io::assimp {
namespace {

constexpr u64 kMaxNodes = u64{1} << 22U;

struct Element {
  std::vector<std::size_t> children;
  std::vector<std::string_view> instanced;
  /// Of its expansion; 0 until that is known.
  u64 count = 0;
  std::size_t height = 0;
  /// Is being measured.
  bool open = false;
};

struct Graph {
  /// The first stands for the whole file.
  std::vector<Element> nodes = std::vector<Element>(1);
  std::map<std::string_view, std::size_t> by_id;
  /// assimp tries names where no id matches.
  std::map<std::string_view, std::size_t> by_name;
};

std::string_view attribute(std::string_view text, std::string_view name) {
  for (std::size_t open = text.find_first_of("\"'"); open != std::string_view::npos;
       open = text.find_first_of("\"'")) {
    const std::size_t close = text.find(text[open], open + 1);
    if (close == std::string_view::npos) break;
    if (stripped(text.substr(0, text.find('='))) == name) return text.substr(open + 1, close - open - 1);
    text.remove_prefix(close + 1);
  }
  return {};
}

Graph scan(std::string_view xml) {
  Graph graph;
  std::vector<std::size_t> open = {0};
  for (std::size_t at = xml.find('<'); at != std::string_view::npos; at = xml.find('<')) {
    xml.remove_prefix(at + 1);
    std::string_view tag = xml.substr(0, xml.find(xml.starts_with("!--") ? "-->" : ">"));
    xml.remove_prefix(tag.size());
    const std::string_view kind = take_word(tag);
    if (kind == "node" || kind == "visual_scene") {
      const std::size_t index = graph.nodes.size();
      graph.nodes.emplace_back();
      graph.nodes[open.back()].children.push_back(index);
      graph.by_id.try_emplace(attribute(tag, "id"), index);
      graph.by_name.try_emplace(attribute(tag, "name"), index);
      if (!tag.ends_with('/')) open.push_back(index);
    } else if ((kind == "/node" || kind == "/visual_scene") && open.size() > 1) {
      open.pop_back();
    } else if (kind == "instance_node" && attribute(tag, "url").size() > 1) {
      graph.nodes[open.back()].instanced.push_back(attribute(tag, "url").substr(1));
    }
  }
  return graph;
}

const Element& measure(Graph& graph, std::size_t index, std::size_t depth, const Loading& loading) {
  Element& node = graph.nodes[index];
  if (node.open) throw Error("the nodes form a cycle");
  loading.check_depth(depth + node.height, "the nodes");
  if (node.count > 0) return node;
  node.open = true;
  u64 count = 1;
  const auto add = [&](std::size_t child) {
    const Element& below = measure(graph, child, depth + 1, loading);
    count += below.count;
    node.height = std::max(node.height, below.height + 1);
  };
  for (const std::size_t child : node.children) add(child);
  for (const std::string_view target : node.instanced) {
    const auto& names = graph.by_id.contains(target) ? graph.by_id : graph.by_name;
    if (const auto found = names.find(target); found != names.end()) add(found->second);
  }
  if (count > kMaxNodes)
    throw Error("the nodes expand to more than the limit of " + std::to_string(kMaxNodes));
  node.count = count;
  node.open = false;
  return node;
}

}  // namespace

void check_collada_nodes(std::string_view xml, const Loading& loading) {
  Graph graph = scan(xml);
  measure(graph, 0, 0, loading);
}

}  // namespace lucida::io::assimp
