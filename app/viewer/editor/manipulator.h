// The handles on the selection and the icons of lights: what the pointer is on, and what a drag of it does.
#pragma once

#include "app/scene/pose_edits.h"
#include "app/viewer/editor/context.h"
#include "app/viewer/editor/label_handles.h"
#include "app/viewer/editor/painter.h"
#include "app/viewer/editor/tool.h"

namespace lucida::viewer::edit {

class Manipulator {
 public:
  /// What the pointer would grab. At most one is set.
  struct Hover {
    std::optional<Handle> handle;
    Id<scene::Node> light;
    /// The ring that aims a spot or a sun.
    bool aim = false;
    LabelPart label = LabelPart::kNothing;

    explicit operator bool() const { return handle || light || aim || label != LabelPart::kNothing; }
  };

  Hover hover_at(EditorContext& context, Tool tool, dvec2 pointer);
  void grab(EditorContext& context, const Hover& hover, dvec2 pointer);
  bool grabbed() const { return grab_.has_value(); }
  /// `slipped` says that the press has become a drag, which an icon waits for.
  void follow(EditorContext& context, dvec2 pointer, bool slipped, bool snap);
  /// Returns true if a handle was only clicked.
  bool release();
  /// Takes back the drag, which then does nothing until it is released.
  void cancel(EditorContext& context);

  void paint(EditorContext& context, Tool tool, const Painter& painter, const Hover& hover, dvec2 pointer);

 private:
  /// What follows from the selection, and the state that it was worked out for.
  struct Subject {
    scene::Scene scene;
    scene::Time time;
    u64 selection = 0;
    bool visible = false;
    dvec3 centre{0};
    /// In the world, if all that is selected is one light with no children. It is then edited as a light.
    std::optional<scene::Light> light;
    /// Its label_to_world(), if all that is selected is one label.
    std::optional<glm::dmat4> label;
  };

  struct Grab {
    scene::Scene before;
    Subject subject;
    std::optional<scene::Gesture> gesture;
    /// None for the ring that aims a light.
    std::optional<Drag> drag;
    /// The columns are the axes that it scales along.
    glm::dmat3 axes{1};
    /// What a sun stays aimed at as it moves.
    dvec3 aim{0};
    dvec2 pointer{0};
    bool snap = false;
    bool on_handle = false;
    bool moved = false;
    bool cancelled = false;
    /// The label's frame as it was, what of it is held, and where.
    std::optional<LabelHandles> frame;
    LabelPart part = LabelPart::kNothing;
    dvec2 start{0};
  };

  const Subject& subject(EditorContext& context);
  std::vector<Handle> handles(EditorContext& context, Tool tool);
  /// Where the axis of the selected spot or sun meets a surface, or else passes what the camera looks at.
  std::optional<dvec3> aim(EditorContext& context);
  void aim_at_pointer(EditorContext& context) const;

  Subject subject_;
  /// How far the light's axis runs before it meets a surface, as last answered.
  double reach_ = kInfinity;
  bool reach_stale_ = false;
  std::optional<Grab> grab_;
};

}  // namespace lucida::viewer::edit
