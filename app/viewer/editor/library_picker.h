// The library of materials, as shelves of rendered samples.
#pragma once

#include "app/scene/material_library.h"
#include "app/viewer/widgets/thumbnails.h"

namespace lucida::viewer::edit {

/// A form's value: it shows `current`, and opens the shelves over the panel. They stay open, so that one
/// material after another can be tried. Returns the one that was picked in this frame, or null.
const scene::MaterialPreset* pick_from_library(Thumbnails& thumbnails, std::string_view current,
                                               const scene::MaterialPreset* chosen);

/// A ball, or for a gem a cut stone, on a chequered floor.
ThumbnailShot sample_shot(const scene::MaterialPreset& preset);
/// With a capital.
std::string preset_title(const scene::MaterialPreset& preset);

}  // namespace lucida::viewer::edit
