// The fields of what is selected: its pose, and its light, its model or its materials.
#pragma once

#include "app/viewer/editor/material_inspector.h"

namespace lucida::viewer::edit {

class Inspector {
 public:
  void draw(EditorContext& context);

 private:
  void draw_light(EditorContext& context, Id<scene::Node> node);

  MaterialInspector materials_;
  /// An added light resets to how it was when it was selected, since it has no file to go back to.
  Id<scene::Node> light_node_;
  scene::Light first_light_;
};

}  // namespace lucida::viewer::edit
