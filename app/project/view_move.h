// A smooth move of the camera through named views.
#pragma once

#include "app/project/views.h"

namespace lucida::project {

/// The pace that the viewer previews a move at, from one view to the next.
constexpr double kSecondsPerView = 3;

/// Puts the camera `share` of the way, from 0 to 1, through one or more views, each leg taking as long. It
/// starts and ends at rest and passes exactly through each view with no jolt. It circles what two views both
/// look at, and turns on the spot where they share an eye. A `loop` goes on to the first view, and never
/// rests. Call it after apply_scene_defaults(), since an f-stop needs the scene's units.
void apply_move(std::span<const NamedView> views, double share, Params& params, bool loop = false);

}  // namespace lucida::project
