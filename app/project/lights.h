// Between lights as users describe them and as the renderer takes them.
#pragma once

#include "app/project/edits.h"
#include "kernels/geometry/scene_data.h"

namespace lucida {

Light light_from(const PunctualLight& light);
/// Adds nothing for a light that is off or black.
void add_light(Arrangement& arrangement, const Light& light);

/// Of unit length; straight down if the light's is zero.
vec3 direction_of(const Light& light);

}  // namespace lucida
