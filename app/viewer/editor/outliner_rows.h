// The hierarchy flattened into the outliner's rows: those under expanded nodes, or those that a filter finds.
#pragma once

#include <optional>
#include <set>
#include <span>

#include "app/scene/posed_scene.h"
#include "app/viewer/editor/node_watch.h"

namespace lucida::viewer::edit {

class OutlinerRows {
 public:
  struct Row {
    Id<scene::Node> node;
    u32 depth = 0;
  };

  /// Lists the rows again only if the structure, the expansion or what the filter finds may have changed.
  /// A filter keeps the nodes that have it in their name or their material's, and their ancestors.
  void update(const scene::PosedScene& posed, std::string_view filter);

  std::span<const Row> rows() const { return rows_; }
  std::optional<std::size_t> find(Id<scene::Node> node) const;
  u32 deepest() const { return deepest_; }
  bool filtered() const { return !filter_.empty(); }
  /// How often the rows have been listed.
  u64 listings() const { return listings_; }

  // These take effect at the next update().

  bool expanded(Id<scene::Node> node) const { return filtered() || expanded_.contains(node); }
  void set_expanded(Id<scene::Node> node, bool open);
  /// Expands its ancestors.
  void reveal(const scene::Scene& scene, Id<scene::Node> node);

 private:
  void list(const scene::PosedScene& posed);
  std::vector<bool> passing_nodes(const scene::Scene& scene) const;

  NodeWatch watch_;
  std::string filter_;
  std::set<Id<scene::Node>> expanded_;
  bool stale_ = true;
  std::vector<Row> rows_;
  u32 deepest_ = 0;
  u64 listings_ = 0;
};

}  // namespace lucida::viewer::edit
