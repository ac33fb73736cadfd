// Says what kinds of change a scene's nodes have had, in time proportional to the change.
#pragma once

#include "app/scene/scene.h"

namespace lucida::viewer::edit {

class NodeWatch {
 public:
  struct Changed {
    /// Nodes were added, erased or given another parent.
    bool structure = false;
    bool names = false;
    /// Which material some node has.
    bool materials = false;
  };

  /// Since the last call.
  Changed update(const scene::Scene& scene) {
    Changed changed;
    scene.nodes.for_each_change(
        nodes_, [&changed](Id<scene::Node> /*id*/, const scene::Node* was, const scene::Node* now) {
          changed.structure |= was == nullptr || now == nullptr || was->parent != now->parent;
          if (was == nullptr || now == nullptr) return;
          changed.names |= was->name != now->name;
          changed.materials |= material_of(*was) != material_of(*now);
        });
    nodes_ = scene.nodes;
    return changed;
  }

 private:
  Table<scene::Node> nodes_;
};

}  // namespace lucida::viewer::edit
