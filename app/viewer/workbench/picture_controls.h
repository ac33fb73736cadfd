// The panel's page for picture kernels, and the mouse over their picture.
#pragma once

#include "app/viewer/files/file_actions.h"
#include "app/viewer/workbench/kernel_pane.h"

namespace lucida::viewer {

/// The choice of a kernel, its clock and its sliders.
void draw_picture_controls(Session& session, KernelLab& lab, KernelPane& pane, FileActions& files);
/// Hands drags to the kernel. The current window is the one that lies over the picture.
void drag_on_picture(Params& params, const Region& picture);

}  // namespace lucida::viewer
