// The fields of what is selected: its pose, and its light, its model or its materials.
#pragma once

#include "app/viewer/editor/material_inspector.h"

namespace lucida::edit {

class Inspector {
 public:
  void draw(EditorContext& context);

 private:
  void draw_light(EditorContext& context, Id<Node> node);

  MaterialInspector materials_;
  /// An added light resets to how it was when it was selected, since it has no file to go back to.
  Id<Node> light_node_;
  Light first_light_;
};

}  // namespace lucida::edit
