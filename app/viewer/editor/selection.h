// The session's list of selected nodes, with an index for the questions that are asked of every row and
// pixel.
#pragma once

#include <unordered_set>

#include "app/scene/node_edits.h"

namespace lucida::edit {

class Selection {
 public:
  /// `nodes` must outlive it.
  explicit Selection(NodeList& nodes) : nodes_(nodes) {}
  /// Takes in what others have done to the list, and drops the nodes that the scene has lost.
  void refresh(const Scene& scene);

  /// In the order in which they were selected.
  NodeSpan nodes() const { return nodes_; }
  bool empty() const { return nodes_.empty(); }
  std::size_t size() const { return nodes_.size(); }
  /// The last; none if nothing is selected.
  Id<Node> active() const { return empty() ? Id<Node>() : nodes_.back(); }
  bool contains(Id<Node> node) const { return index_.contains(node.index); }
  /// It is selected, or is under a node that is.
  bool covers(const Scene& scene, Id<Node> node) const;
  /// Rises with every change.
  u64 version() const { return version_; }

  void set(NodeList nodes);
  /// No node selects nothing.
  void select(Id<Node> node) { set(node ? NodeList{node} : NodeList()); }
  void toggle(Id<Node> node);

 private:
  NodeList& nodes_;
  /// What the index was made from, and checked against.
  NodeList indexed_;
  Table<Node> checked_;
  std::unordered_set<u32> index_;
  u64 version_ = 0;
};

/// What a click on a mesh selects: the object that it is a part of, unless `deep`, or that object alone or
/// one of its parts is selected already.
Id<Node> clicked_node(const Scene& scene, const Selection& selection, Id<Node> hit, bool deep);

}  // namespace lucida::edit
