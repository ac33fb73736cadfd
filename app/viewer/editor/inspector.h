// The fields of what is selected: an object's pose and material, or a light.
#pragma once

#include "app/viewer/editor/stage.h"

namespace lucida::edit {

class Inspector {
 public:
  void draw(Stage& stage);

 private:
  void draw_light(Stage& stage, u32 index);

  /// An added light resets to how it was when it was selected, since it has no file to go back to.
  Selection shown_;
  Light first_light_;
};

}  // namespace lucida::edit
