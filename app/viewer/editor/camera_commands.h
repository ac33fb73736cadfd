// Points the camera at the selection, and focuses it on a surface.
#pragma once

#include "app/viewer/editor/context.h"

namespace lucida::viewer::edit {

void frame_selection(EditorContext& context);
/// An aperture of 0 is opened.
void focus_on(EditorContext& context, dvec3 point);

}  // namespace lucida::viewer::edit
