// How large a scene is in the real world, which a lens's f-stop and a walker's height depend on.
#pragma once

#include "app/scene/scene.h"
#include "kernels/core/bounds.h"

namespace lucida::render {

/// What its files say. If none does, the likeliest unit for a model that fills `bounds`.
double likely_metres_per_unit(const scene::Scene& scene, const Bounds& bounds);

}  // namespace lucida::render
