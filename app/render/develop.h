// From a linear picture to what a screen shows.
#pragma once

#include <optional>

#include "app/render/progressive.h"
#include "app/render/settings.h"

namespace lucida::render {

/// Pictures that are not radiance get no exposure, white balance or tone mapping. A transparent one is shown
/// over its plate, or else over `backdrop`.
kernels::DisplaySettings display_settings(const Settings::View& view, const Picture& picture,
                                          kernels::Backdrop backdrop);

/// The picture as the viewer shows it, for PNG and JPEG files. A transparent one gets `backdrop`: straight
/// alpha suits PNG, and Backdrop::kWhite suits JPEG. A preview is enlarged to `size`.
Image8 developed_picture(const Device& device, const Picture& picture, const Settings::View& view,
                         kernels::Backdrop backdrop = kernels::Backdrop::kClear,
                         std::optional<ivec2> size = {});

}  // namespace lucida::render
