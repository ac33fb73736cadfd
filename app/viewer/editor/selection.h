// The session's list of selected nodes, with an index for the questions that are asked of every row and
// pixel.
#pragma once

#include <unordered_set>

#include "app/scene/node_edits.h"

namespace lucida::viewer::edit {

class Selection {
 public:
  /// `nodes` must outlive it.
  explicit Selection(scene::NodeList& nodes) : nodes_(nodes) {}
  /// Takes in what others have done to the list, and drops the nodes that the scene has lost.
  void refresh(const scene::Scene& scene);

  /// In the order in which they were selected.
  scene::NodeSpan nodes() const { return nodes_; }
  bool empty() const { return nodes_.empty(); }
  std::size_t size() const { return nodes_.size(); }
  /// The last; none if nothing is selected.
  Id<scene::Node> active() const { return empty() ? Id<scene::Node>() : nodes_.back(); }
  bool contains(Id<scene::Node> node) const { return index_.contains(node.index); }
  /// It is selected, or is under a node that is.
  bool covers(const scene::Scene& scene, Id<scene::Node> node) const;
  /// Rises with every change.
  u64 version() const { return version_; }

  void set(scene::NodeList nodes);
  /// No node selects nothing.
  void select(Id<scene::Node> node) { set(node ? scene::NodeList{node} : scene::NodeList()); }
  void toggle(Id<scene::Node> node);

 private:
  scene::NodeList& nodes_;
  /// What the index was made from, and checked against.
  scene::NodeList indexed_;
  Table<scene::Node> checked_;
  std::unordered_set<u32> index_;
  u64 version_ = 0;
};

/// What a click on a mesh selects: the object that it is a part of, unless `deep`, or that object alone or
/// one of its parts is selected already.
Id<scene::Node> clicked_node(const scene::Scene& scene, const Selection& selection, Id<scene::Node> hit,
                             bool deep);

}  // namespace lucida::viewer::edit
