// What every part of the editor works on: the session's scene and parameters, the selection and the view.
#pragma once

#include "app/viewer/editor/geometry/projection.h"
#include "app/viewer/editor/picture_intake.h"
#include "app/viewer/editor/ray_queries.h"
#include "app/viewer/editor/selection.h"
#include "app/viewer/session/session.h"
#include "app/viewer/widgets/thumbnails.h"

namespace lucida::viewer::edit {

/// Brings the value into the parameter's range.
inline void set_clamped(Params& params, Param param, const ParamValue& value) {
  params.set_value(param, clamped(*param, value));
}

struct EditorContext {
  explicit EditorContext(Session& open)
      : session(open), selection(open.selection()), queries(open.engine()) {}

  scene::Scene& scene() const { return session.scene(); }
  const scene::PosedScene& posed() const { return session.posed(); }
  const scene::Node& node(Id<scene::Node> id) const { return scene().nodes[id]; }
  Params& params() const { return session.params(); }
  void set_param(Param param, const ParamValue& value) const { set_clamped(params(), param, value); }

  Projection view() const { return {session.camera(), picture_size}; }
  /// In scene units: what a pixel spans where the camera looks.
  double length_step() const {
    const Projection now = view();
    return now.pixel_size(now.depth(now.target()));
  }

  Session& session;
  Selection selection;
  RayQueries queries;
  PictureIntake pictures;
  Thumbnails thumbnails;
  /// In the pointer's units.
  dvec2 picture_size{1280, 720};
  /// The node whose name the outliner is to offer for typing.
  Id<scene::Node> renaming;
};

/// For a node that has none, what it is.
std::string_view display_name(const scene::Node& node);

}  // namespace lucida::viewer::edit
