// Edits the session's scene by hand: the panel's sections, the picture's overlay, the timeline and the
// commands.
#pragma once

#include <memory>

#include "app/viewer/display/window.h"
#include "app/viewer/session/session.h"
#include "app/viewer/widgets/command.h"
#include "app/viewer/widgets/widgets.h"

namespace lucida::viewer {

/// While the session has no scene to edit, the calls that draw do nothing.
class Editor {
 public:
  explicit Editor(Session& session);
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;
  ~Editor();

  /// Call once a frame, before all else. Acts on the renderer's answers, and moves the time on.
  void begin_frame();
  /// Those of the Edit and View menus, with their keys. They are good until the scene or the selection
  /// changes.
  std::vector<Command> commands();

  // Sections for the panel. Each draws into the current window, and has no heading of its own.

  /// A filter box and the hierarchy, at most `height` tall.
  void draw_outliner(float height);
  void draw_inspector();
  /// A row of buttons that add a light of each kind.
  void draw_add_light();
  /// A soft light that suits the view, for a room that has none.
  void add_lamp();
  void draw_ground();
  /// The choice among the file's cameras.
  void draw_camera();
  /// The f-stop, the focus distance and click to focus.
  void draw_focus();
  /// For a file that has any.
  void draw_variants();

  /// 0 for a scene with no clips.
  float timeline_height() const;
  void draw_timeline(const Region& where);
  void pause();

  /// Call in the window that covers the picture, before the camera's own input. Draws the tool bar, the
  /// handles and the icons. Returns true if it took the mouse, and the camera should then submit no item. A
  /// click that does not drag selects, and leaves the mouse to the camera.
  bool draw_overlay(const Region& picture);
  /// Behind all of ImGui's windows. `layer` is that of the frame on the screen.
  void draw_outline(const Region& picture, const std::shared_ptr<const NodeLayer>& layer);
  /// Takes back the drag under way, else leaves a tool that waits for a click, else deselects.
  void escape();

  /// Call after begin_frame(). Returns false unless the drop is of pictures, which the parts that are drawn
  /// next may take for a texture or a label.
  bool take_drop(const Drop& drop);
  /// True once when the user has asked to choose a picture, which is to go to take_picture().
  bool take_wish_for_picture();
  void take_picture(const std::string& path);

  /// The frames on the screen should carry a node layer.
  bool outlining() const;
  /// True once after something has been selected or is to be renamed: the outliner should be shown.
  bool take_attention();
  /// A click has yet to take effect, and the keys that followed it should wait a moment for that.
  bool awaiting_click() const;
  /// An edit is still under way with no button held: see History::record().
  bool unfinished() const;
  /// It needs another frame soon, even without input.
  bool animating() const;

 private:
  struct State;

  /// Takes in what undo and loads have done. False without a scene.
  bool ready();

  Session& session_;
  std::unique_ptr<State> state_;
};

}  // namespace lucida::viewer
