// The last step of loading, shared by all formats: makes what a reader found safe and ready to render.
#pragma once

#include "app/io/reading/loading.h"

namespace lucida::io {

/// Repairs non-finite and zero-length attributes, adds the tangents that materials need, and builds the scene
/// graph. Throws if there is nothing to render.
scene::Scene finish_scene(Asset asset, Loading& loading);

}  // namespace lucida::io
