// What differs between two pictures, which decides how much of the first can help the second.
#pragma once

#include "app/render/settings.h"
#include "app/scene/scene.h"

namespace lucida::render {

/// Each may include those before it.
enum class Change { kNothing, kView, kPose, kLight, kScene };

Change change_between(Settings before, const Settings& after);
/// The names of nodes do not count.
Change change_between(scene::Scene before, const scene::Scene& after);

}  // namespace lucida::render
