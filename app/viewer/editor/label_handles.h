// The frame around the selected label: its inside slides it over the surface, its corners size it, and its
// knob turns it.
#pragma once

#include "app/viewer/editor/context.h"
#include "app/viewer/editor/painter.h"

namespace lucida::viewer::edit {

enum class LabelPart { kNothing, kInside, kCorner, kKnob };

class LabelHandles {
 public:
  /// `to_world` is the node's label_to_world().
  LabelHandles(const EditorContext& context, Id<scene::Node> node, const glm::dmat4& to_world);

  LabelPart part_at(dvec2 pointer) const;
  /// Edits the label as it was when this was made, for a drag of that part between these points.
  void drag(EditorContext& context, LabelPart part, dvec2 from, dvec2 to, bool snap) const;
  void paint(const Painter& painter, LabelPart lit, bool dragging, dvec2 pointer) const;

 private:
  Id<scene::Node> node_;
  scene::Label label_;
  /// It is in front of the camera, and faces that.
  bool seen_ = true;
  /// In the picture. The corners go clockwise from the top left, and the first comes again at the end.
  dvec2 centre_{0};
  std::array<dvec2, 5> corners_{};
  dvec2 knob_{0};
};

}  // namespace lucida::viewer::edit
