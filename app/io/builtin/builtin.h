// The scenes that are made by code, and so need no files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/scene/scene.h"

namespace lucida::io {

/// What the viewer and `render` open if no scene is given.
constexpr const char* kDefaultScene = "builtin:showcase";

/// Without the "builtin:" prefix. Those that end in a size, such as terrain-500k, take any other too.
const std::vector<std::string>& builtin_scene_names();
/// Throws an Error that lists the names if there is no such scene.
scene::Scene builtin_scene(std::string_view name);

}  // namespace lucida::io
