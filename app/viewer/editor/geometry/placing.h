// Where a new light goes, and how the camera frames and focuses. All of it scales with the view.
#pragma once

#include "app/project/edits.h"
#include "app/viewer/editor/geometry/picker.h"

namespace lucida::edit {

/// A light that suits what is in the middle of the picture: the first from the upper left, the second from
/// the right and the third from behind. It stays on this side of walls and ceilings.
Light suggested_light(Light::Kind kind, std::size_t number, const Projection& view, const Scene& scene,
                      const Arrangement& arrangement, const Picker& picker);

/// The camera, moved without turning until the box fills most of a picture of this size.
Camera framing(Camera camera, dvec2 size, const glm::dmat4& transform, const Bounds& box);

/// A lens radius that, in focus at `depth`, clearly blurs what is far from there.
double visible_aperture(const Projection& view, double depth);

}  // namespace lucida::edit
