// The editor in the picture: takes the pointer for the tool bar, the handles, or a click that selects,
// focuses or places a highlight.
#pragma once

#include "app/viewer/editor/manipulator.h"
#include "app/viewer/widgets/widgets.h"

namespace lucida::viewer::edit {

class Overlay {
 public:
  /// As Editor::draw_overlay().
  bool draw(EditorContext& context, const Region& picture);
  /// As Editor::escape().
  void escape(EditorContext& context);
  bool animating() const;

  ToolChoice tool;

 private:
  /// The left button went down on the picture, with these keys.
  struct Press {
    bool extend = false;
    bool deep = false;
  };

  void select_at(EditorContext& context, dvec2 pointer, Press press, bool on_handle) const;
  void use_tool_at(EditorContext& context, dvec2 pointer);
  void paint_focus(const Painter& painter, std::optional<dvec2> pointer) const;

  std::optional<Press> press_;
  Manipulator manipulator_;
  /// Where and when the Focus or Highlight tool last took a click, which a fading ring marks.
  dvec2 focus_point_{0};
  double focus_time_ = -1e9;
};

}  // namespace lucida::viewer::edit
