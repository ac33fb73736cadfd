// Where a new light goes, and how the camera frames and focuses. All of it scales with the view.
#pragma once

#include <functional>
#include <span>

#include "app/scene/light.h"
#include "app/viewer/editor/geometry/projection.h"
#include "kernels/core/bounds.h"

namespace lucida::viewer::edit {

/// A light that suits what is seen at `depth` in the middle of the picture: the first from the upper left,
/// the second from the right and the third from behind. It holds its own among `file_lights`, and stays on
/// this side of walls and ceilings, to which `reach` gives a ray's distance.
scene::Light suggested_light(scene::Light::Kind kind, std::size_t number, const Projection& view,
                             double depth, std::span<const scene::Light> file_lights,
                             const std::function<double(const Line&)>& reach);

/// The light, moved to where a surface at `point` mirrors it along the line of `sight`. It keeps its
/// distance, unless something is in the way. Then it comes nearer, and shrinks so that it looks the same from
/// there.
scene::Light highlighting(scene::Light light, dvec3 sight, dvec3 point, dvec3 normal,
                          const std::function<double(const Line&)>& reach);

/// The camera, moved without turning until the box fills most of a picture of this size.
kernels::Camera framing(kernels::Camera camera, dvec2 size, const Bounds& box);

/// A lens radius that, in focus at `depth`, clearly blurs what is far from there.
double visible_aperture(const Projection& view, double depth);

}  // namespace lucida::viewer::edit
