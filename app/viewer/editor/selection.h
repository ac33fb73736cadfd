// The nodes that the user has selected.
#pragma once

#include <set>
#include <span>
#include <vector>

#include "app/scene/scene.h"

namespace lucida::edit {

class Selection {
 public:
  bool empty() const { return nodes_.empty(); }
  std::size_t size() const { return nodes_.size(); }
  bool contains(Id<Node> node) const { return nodes_.contains(node); }
  /// It is selected, or is under a node that is.
  bool covers(const Scene& scene, Id<Node> node) const;
  /// In the order of their ids.
  std::vector<Id<Node>> nodes() const { return {nodes_.begin(), nodes_.end()}; }
  /// Those that are under no other selected node.
  std::vector<Id<Node>> roots(const Scene& scene) const;
  /// The one that was selected last; none only if nothing is selected.
  Id<Node> active() const { return active_; }
  /// Rises with every change.
  u64 version() const { return version_; }

  /// The last becomes the active one.
  void set(std::span<const Id<Node>> nodes);
  /// No node selects nothing.
  void set(Id<Node> node) { set({&node, node ? 1U : 0U}); }
  void add(std::span<const Id<Node>> nodes);
  void remove(Id<Node> node);
  void toggle(Id<Node> node) { contains(node) ? remove(node) : add({&node, 1}); }

 private:
  std::set<Id<Node>> nodes_;
  Id<Node> active_;
  u64 version_ = 0;
};

/// What a click on a mesh selects: the object that it is a part of, unless `deep`, or that object or one of
/// its parts is all that is selected already.
Id<Node> clicked_node(const Scene& scene, const Selection& selection, Id<Node> hit, bool deep);

}  // namespace lucida::edit
