// What background.source stands for: the environment, a colour, a gradient or a picture.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "app/render/settings.h"
#include "kernels/post/plate.h"

namespace lucida::render {

/// The value of background.source that shows the environment.
constexpr const char* kEnvironmentBackground = "env";

/// True if this value of background.source names a file.
bool is_background_path(std::string_view source);
/// Reads a colour, or two with a colon between. Each is linear R,G,B from 0 to 1, or sRGB #RRGGBB.
std::optional<kernels::Gradient> parse_gradient(std::string_view source);
std::string gradient_text(const kernels::Gradient& gradient);

/// It is not the environment.
bool has_own_background(const Settings& settings);
/// The camera sees no environment, so the film holds premultiplied colour and alpha.
bool has_clear_film(const Settings& settings);
/// Null if the environment shows, or if the picture is to stay transparent. `array` is what the source names,
/// if that is no file.
std::shared_ptr<const kernels::Plate> load_plate(const Settings& settings, const ImageF* array = nullptr);

}  // namespace lucida::render
