#include "app/viewer/editor/geometry/lens_moves.h"

#include <glm/trigonometric.hpp>

#include "app/viewer/editor/geometry/projection.h"

namespace lucida::viewer::edit {

render::Settings::Camera square_on(render::Settings::Camera camera, vec3 side, const Bounds& box,
                                   double aspect) {
  constexpr double kFill = 0.88;
  const Projection view({.eye = side}, {aspect, 1});
  const dvec3 half = 0.5 * dvec3(box.extent());
  // Any smaller, and rounding would lose the direction from the eye to the target.
  const double half_height =
      std::max({dot(half, abs(view.up())) / kFill, dot(half, abs(view.right())) / (aspect * kFill),
                1e-4 * length(dvec3(box.centre()) + half), 1e-9});
  double gap = half_height * 2 * render::focal_length_of(camera) / render::kSensorHeight;
  if (const double outside = 1.1 * dot(half, abs(view.forward())); outside > gap) {
    gap = outside;
    camera.focal_length = 0;
    camera.fov = glm::degrees(2 * std::atan(half_height / gap));
  }
  camera.target = box.centre();
  camera.eye = camera.target + gap * dvec3(side);
  camera.up = {0, 1, 0};
  camera.orthographic = true;
  camera.aperture = camera.f_stop = camera.shift_x = camera.shift_y = 0;
  return camera;
}

std::optional<render::Settings::Camera> with_straight_verticals(render::Settings::Camera camera) {
  const Projection view(render::camera_from(camera, camera.eye), {1, 1});
  const dvec3 middle = view.ray({0.5, 0.5}).direction;
  const dvec3 ahead = view.forward() * dvec3(1, 0, 1);
  if (camera.orthographic || length(ahead) < 0.05) return std::nullopt;
  const dvec3 forward = normalize(ahead);
  const double scale = render::focal_length_of(camera) / dot(middle, forward);
  camera.shift_y = scale * middle.y;
  // Without it, a shift of 0 would come back as rounding noise.
  if (camera.shift_x != 0) camera.shift_x = scale * dot(middle, cross(forward, dvec3(0, 1, 0)));
  if (!(scale > 0) || std::abs(camera.shift_y) > Param(&render::Settings::Camera::shift_y)->max)
    return std::nullopt;
  camera.focus_distance *= length(ahead);
  camera.target.y = camera.eye.y;
  camera.up = {0, 1, 0};
  return camera;
}

}  // namespace lucida::viewer::edit
