// The editor in the picture: clicks that select or focus, light icons, and the drags of handles.
#pragma once

#include "app/viewer/editor/highlight.h"
#include "app/viewer/editor/tool.h"

namespace lucida::edit {

class Overlay {
 public:
  /// As Editor::draw_overlay().
  bool draw(Stage& stage, ImVec2 min, ImVec2 max);

  Tool tool() const { return focusing_ ? Tool::kFocus : tool_; }
  /// Choosing the focus tool again leaves it.
  void set_tool(Tool tool);
  /// As Editor::escape().
  bool escape(Stage& stage);
  bool animating() const;

 private:
  /// A drag, and the selection as it was before.
  struct Grab {
    Selection thing;
    Pose pose;
    Light light;
    /// None for the handle that aims a light.
    std::optional<Drag> drag;
    /// What a sun stays aimed at as it moves.
    dvec3 aim{0};
    /// The pointer has left the place where it was pressed.
    bool moved = false;
    bool cancelled = false;
  };

  /// What the pointer would grab. At most one is set.
  struct Hover {
    std::optional<std::size_t> handle;
    std::optional<u32> light;
    bool aim = false;
  };

  /// Returns whether the pointer is on it.
  bool draw_toolbar(Stage& stage, ImVec2 corner);
  std::vector<Handle> lay_out(Stage& stage, const Projection& view) const;
  static Hover hover_at(Stage& stage, const Projection& view, std::span<const Handle> handles, dvec2 pointer);
  void grab(Stage& stage, const Projection& view, std::span<const Handle> handles, const Hover& hover,
            dvec2 pointer);
  void follow(Stage& stage, dvec2 pointer);
  void click(Stage& stage, dvec2 pointer);
  void paint(Stage& stage, const Projection& view, const Painter& painter, const Hover& hover, dvec2 pointer);

  Tool tool_ = Tool::kMove;
  bool focusing_ = false;
  /// The left button went down on the bare picture.
  bool pressed_ = false;
  std::optional<Grab> grab_;
  Highlight highlight_;
  /// Where and when the camera was last focused.
  dvec2 focus_point_{0};
  double focus_time_ = -1e9;
};

}  // namespace lucida::edit
