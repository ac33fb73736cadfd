// Edits a scene by hand: the panel's sections, and the selection, handles and light icons in the picture.
#pragma once

#include <memory>

#include <imgui.h>

#include "app/base/params.h"
#include "app/project/edits.h"
#include "app/scene/scene.h"
#include "app/viewer/editor/tool.h"

namespace lucida {

/// It changes only the edits and parameters that it is given, and keeps no copy that undo could leave stale.
class Editor {
 public:
  using Tool = edit::Tool;

  Editor();
  Editor(const Editor&) = delete;
  Editor& operator=(const Editor&) = delete;
  ~Editor();

  /// Call once a frame, before all else. `edits` and `params` must stay until the frame is drawn. Without a
  /// scene, the other calls do nothing.
  void begin_frame(std::shared_ptr<const Scene> scene, SceneEdits& edits, Params& params);

  // Sections for the panel. Each draws into the current window, and has no heading of its own.

  /// A filter box and the list of lights and objects, at most `height` tall.
  void draw_outliner(float height);
  /// The selected object's pose and material, or the selected light; otherwise a hint.
  void draw_selection();
  /// A row of buttons that add a light of each kind.
  void draw_add_light();
  /// The ground.* parameters.
  void draw_ground();
  /// The file's cameras, click to focus, aperture and focus distance.
  void draw_camera();
  /// Variants, animations and the scrubber, for a file that has_choices().
  void draw_choices();
  bool has_choices() const;

  /// Call in the window that covers the picture, before the camera's own input. Draws a tool bar at the top
  /// left, the highlight, the handles and the icons. Returns true if it took the mouse, and the camera should
  /// then submit no item. A click that does not drag selects, and leaves the mouse to the camera.
  bool draw_overlay(ImVec2 picture_min, ImVec2 picture_max);

  // Commands for keys and menus. Its tooltips name 1, 2, 3 and 4 for the tools, then F, H, Delete and Escape.

  void set_tool(Tool tool);
  bool has_selection() const;
  /// Rises each time that something is selected.
  u64 selections() const;
  void frame_selection();
  /// Hides the selection, or shows it again.
  void toggle_hidden();
  /// Removes a light, or hides an object.
  void remove_selection();
  void add_light(Light::Kind kind);
  /// Takes back the drag under way, else leaves the focus tool, else deselects. False if there was nothing to
  /// do.
  bool escape();

  /// An edit is still under way with no button held, as when an animation plays: see History::record().
  bool unfinished() const;
  /// It needs another frame soon, even without input.
  bool animating() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lucida
