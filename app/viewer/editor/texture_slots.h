// A material's texture slots, as tiles that take pictures.
#pragma once

#include "app/viewer/editor/context.h"

namespace lucida::viewer::edit {

/// A change goes to the materials of all the meshes and spheres that `nodes` lists.
void draw_texture_slots(EditorContext& context, const std::function<scene::NodeList()>& nodes,
                        Id<scene::NamedMaterial> shown);

}  // namespace lucida::viewer::edit
