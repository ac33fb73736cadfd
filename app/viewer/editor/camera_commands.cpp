#include "app/viewer/editor/camera_commands.h"

#include "app/scene/label_edits.h"
#include "app/scene/origin.h"
#include "app/scene/pose_edits.h"
#include "app/viewer/editor/geometry/placing.h"

namespace lucida::viewer::edit {

void frame_selection(EditorContext& context) {
  const scene::PosedScene& posed = context.posed();
  kernels::Camera camera = context.session.camera();
  Bounds box;
  bool solid = false;
  for (const Id<scene::Node> node : context.selection.nodes()) {
    Bounds own = posed.bounds(node);
    if (is_label(context.node(node))) {
      const glm::mat4 place = label_to_world(posed, node);
      own = {vec3(place[3]) - length(place[0]), vec3(place[3]) + length(place[0])};
    }
    solid = solid || !own.empty();
    own.empty() ? box.grow(vec3(pivot_point(posed, node))) : box.grow(own);
    // A light is of interest together with what it lights.
    if (posed.lights().contains(node)) box.grow(camera.target);
  }
  if (!solid) {
    const auto margin = static_cast<float>(0.2 * context.picture_size.y * context.length_step());
    box = {box.lo - margin, box.hi + margin};
  }
  camera = framing(camera, context.picture_size, box);
  // The middle of a shifted picture is off the axis.
  const Projection view(camera, context.picture_size);
  const Line middle = view.ray(0.5 * view.size());
  const vec3 aside =
      middle.at(view.depth(view.target()) / dot(middle.direction, view.forward())) - view.target();
  if (camera.shift != vec2(0)) {
    camera.eye -= aside;
    camera.target -= aside;
  }
  context.set_param(&render::Settings::Camera::eye, scene::absolute(camera.eye, context.scene().origin));
  context.set_param(&render::Settings::Camera::target,
                    scene::absolute(camera.target, context.scene().origin));
  context.set_param(&render::Settings::Camera::up, camera.up);
  if (camera.focus_distance > 0) context.set_param(&render::Settings::Camera::focus_distance, 0.0);
}

void focus_on(EditorContext& context, dvec3 point) {
  const Projection view = context.view();
  const double depth = view.depth(point);
  context.set_param(&render::Settings::Camera::focus_distance, shortest_decimal(static_cast<float>(depth)));
  if (context.session.camera().aperture == 0) {
    context.set_param(&render::Settings::Camera::aperture,
                      shortest_decimal(static_cast<float>(visible_aperture(view, depth))));
  }
}

}  // namespace lucida::viewer::edit
