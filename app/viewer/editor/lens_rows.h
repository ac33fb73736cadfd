// The rows of a Form that set the lens. Each value can be given in two ways, and the one that is edited wins.
#pragma once

#include "app/base/params.h"

namespace lucida::viewer::edit {

/// Each is a slider over a line of the usual values. Zooming keeps the f-stop, as a real lens does.
void draw_focal_length(Params& params);
void draw_f_stop(Params& params);
/// The same two as the field of view and the lens's radius, which is dragged by `step` a pixel.
void draw_plain_lens(Params& params, double step);

}  // namespace lucida::viewer::edit
