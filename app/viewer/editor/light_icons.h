// Lights in the picture: an icon for each, and the cone, aim or size of the selected one.
#pragma once

#include "app/viewer/editor/context.h"
#include "app/viewer/editor/painter.h"

namespace lucida::viewer::edit {

/// In font heights.
constexpr float kIconRadius = 0.85F;

// Each Light is as world_light() gives it.

/// That of a light outside the picture is on the edge nearest to it.
dvec2 icon_position(const Projection& view, const scene::Light& light);

Id<scene::Node> light_at(const EditorContext& context, const Projection& view, dvec2 pointer);
void draw_light_icons(const EditorContext& context, const Projection& view, const Painter& painter,
                      Id<scene::Node> hovered);
void draw_light_shape(const Projection& view, const Painter& painter, const scene::Light& light,
                      std::optional<dvec3> aim);

}  // namespace lucida::viewer::edit
