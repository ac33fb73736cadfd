// Makes labels of the pictures that are dropped on a surface or browsed for, and shows a label's fields.
#pragma once

#include "app/scene/label_edits.h"
#include "app/viewer/editor/context.h"

namespace lucida::viewer::edit {

/// Calls `then` once the renderer has said which mesh or sphere is at this pixel, under any labels.
void ask_surface(EditorContext& context, dvec2 pixel,
                 const std::function<void(const std::optional<scene::SurfacePoint>&)>& then);
/// For add_label() and move_label().
inline vec3 ahead_of(const Projection& view) { return view.forward() + view.up(); }

/// One that was dropped on the picture becomes a label, or with Shift the colour texture of what it fell on.
void take_dropped_picture(EditorContext& context, const Region& picture);
/// Asks for a picture, and puts it where the camera sees the middle of the selection.
void browse_for_label(EditorContext& context);

void draw_label_fields(EditorContext& context, Id<scene::Node> node);

}  // namespace lucida::viewer::edit
