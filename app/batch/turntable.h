// A turn of the product, shown by turning the camera and the studio the other way, which needs no new BVH.
#pragma once

#include "app/base/params.h"
#include "app/scene/node_edits.h"

namespace lucida::batch {

/// About a vertical axis, anticlockwise seen from above.
struct Turn {
  /// Any point of the axis, absolute.
  glm::dvec3 centre{0};
  double degrees = 0;
};

/// Turns the camera and the environment.
void turn_view(const Turn& turn, Params& params);

/// The lights that are no part of a model: those that the user added and did not parent to one, and those of
/// a file that shine on it from outside. None is under another.
scene::NodeList studio_lights(const scene::PosedScene& posed);
/// The posed scene with these nodes turned, whatever their parents and animations.
scene::Scene with_nodes_turned(const scene::PosedScene& posed, scene::NodeSpan nodes, const Turn& turn);

/// Steps back from a view that frames the box from one side, until the sphere around it fits.
void frame_sphere(const scene::PosedScene& posed, ivec2 size, Params& params);
/// Refits a view that is framed on the whole scene, so that no side of it leaves the picture. A close-up and
/// a wide shot stay as they are.
void frame_all_sides(const scene::PosedScene& posed, ivec2 size, Params& params);

}  // namespace lucida::batch
