// The last step of loading, shared by all formats: makes what a reader found safe and ready to render.
#pragma once

#include "app/io/reading/loading.h"

namespace lucida {

/// Repairs non-finite and zero-length attributes, adds the tangents that materials need, and moves each
/// camera's target into the model. Throws if there is nothing to render.
void finish_scene(Scene& scene, Loading& loading);

}  // namespace lucida
