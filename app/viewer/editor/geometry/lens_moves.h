// Changes to a camera that a photographer would name: a square-on view, and straight verticals.
#pragma once

#include <optional>

#include "app/render/settings.h"
#include "kernels/core/bounds.h"

namespace lucida::viewer::edit {

/// Orthographic, sharp and unshifted, from along the axis `side`, with `box` filling most of a picture whose
/// width is `aspect` times its height. It keeps the focal length unless the eye would then be inside the box.
render::Settings::Camera square_on(render::Settings::Camera camera, vec3 side, const Bounds& box,
                                   double aspect);

/// Level, and shifted so that the middle of the picture shows what it did. Nothing if it looks up or down too
/// steeply for that.
std::optional<render::Settings::Camera> with_straight_verticals(render::Settings::Camera camera);

}  // namespace lucida::viewer::edit
