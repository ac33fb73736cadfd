// The list of a scene's lights and objects. Only the rows in sight cost time.
#pragma once

#include "app/viewer/editor/stage.h"

namespace lucida::edit {

class Outliner {
 public:
  void draw(Stage& stage, float height);

 private:
  void filter(const Stage& stage);
  void draw_row(Stage& stage, const Selection& thing);

  std::string filter_;
  /// The objects that pass the filter, and what they were found for.
  std::vector<u32> objects_;
  std::weak_ptr<const Scene> filtered_scene_;
  std::string filtered_by_;
  /// The list scrolls to a selection that was made elsewhere.
  Selection shown_;
};

}  // namespace lucida::edit
