// The bar under the picture that plays and scrubs a scene's clips. It changes nothing but parameters.
#pragma once

#include "app/viewer/editor/context.h"
#include "app/viewer/editor/playback.h"
#include "app/viewer/widgets/widgets.h"

namespace lucida::viewer::edit {

class Timeline {
 public:
  /// In the pointer's units.
  static float height();

  /// Call once a frame, whether or not it is drawn.
  void advance(EditorContext& context);
  void draw(EditorContext& context, const Region& where);

  bool playing() const { return playback_.playing(); }
  /// Pausing goes to the nearest whole frame, which is one that an export renders.
  void toggle_playing(EditorContext& context);
  void pause() { playback_.pause(); }
  /// Pauses, and goes on by so many frames.
  void step(EditorContext& context, int frames);

 private:
  void draw_track(EditorContext& context);
  void draw_transport(EditorContext& context);

  Playback playback_;
  /// While the playhead is held, the clock waits.
  bool scrubbing_ = false;
};

}  // namespace lucida::viewer::edit
