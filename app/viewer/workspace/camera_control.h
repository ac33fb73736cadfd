// What the camera can be told to do beyond a drag: saved views, the move through them, side views and
// walking.
#pragma once

#include "app/viewer/widgets/command.h"
#include "app/viewer/workspace/walk_mode.h"

namespace lucida::viewer {

class CameraControl {
 public:
  explicit CameraControl(Session& session) : session_(session) {}

  /// Call once a frame, before all else. `aspect` is the picture's width over its height.
  void begin_frame(double aspect);
  /// Those of the Camera menu.
  std::vector<Command> commands();

  std::vector<project::NamedView>& views() { return session_.document().views; }
  /// The view that was last saved or recalled, while it exists.
  std::optional<std::size_t> chosen();
  void save_view();
  void recall(std::size_t view);
  /// Gives it the camera as it is now.
  void update_view(std::size_t view);
  /// A name that another view has gets a number, and none changes nothing.
  void rename(std::size_t view, std::string_view name);
  void reorder(std::size_t view, std::size_t place);
  void delete_view(std::size_t view);
  /// True once after a view has been saved: the list should be shown.
  bool take_attention() { return std::exchange(attention_, false); }

  /// It plays by the wall clock, and then puts the camera back. So it is no step in the history.
  void start_preview();
  void stop_preview();
  /// From 0 to 1 while it plays.
  std::optional<double> preview_share() const;

  /// `side` is along an axis. It frames the selection, or else the scene.
  void look_from(vec3 side);
  bool looks_from(vec3 side) const;
  /// Brings back the lens that look_from() put aside, if the camera still looks along that axis.
  void leave_side_view();

  /// Null unless it is on.
  WalkMode* walk() { return walk_ ? &*walk_ : nullptr; }
  void toggle_walking();

  /// Makes the user's only those values that differ from the present ones.
  void set_camera(const render::Settings::Camera& camera);

 private:
  struct Preview {
    Params before;
    Stopwatch clock;
  };
  struct SideView {
    vec3 side;
    Params before;
  };

  bool ready() const { return session_.loaded() && session_.demo() == nullptr; }
  void recall_neighbour(int by);

  Session& session_;
  int generation_ = 0;
  double aspect_ = 1;
  std::string chosen_;
  bool attention_ = false;
  std::optional<Preview> preview_;
  std::optional<SideView> side_view_;
  std::optional<WalkMode> walk_;
};

}  // namespace lucida::viewer
