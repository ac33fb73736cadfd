// What a file offers to choose from: its cameras, its material variants, and its animations with a scrubber.
#pragma once

#include "app/viewer/editor/stage.h"

namespace lucida::edit {

/// Rows of a Form. Each draws nothing for a file that has no such choice.
void draw_camera_choice(const Stage& stage);
void draw_variant_choice(const Stage& stage);

class Scrubber {
 public:
  /// Call once a frame. Anything else that sets the time, such as undo, stops the playing.
  void advance(const Stage& stage);
  /// Rows of a Form.
  void draw(const Stage& stage);
  bool playing() const { return played_to_.has_value(); }
  void stop() { played_to_.reset(); }

 private:
  std::optional<double> played_to_;
};

}  // namespace lucida::edit
