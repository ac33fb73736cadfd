// The view.* parameters, which change how a picture looks and never restart it.
#pragma once

#include "app/lab/demo.h"
#include "kernels/post/resolve.h"

namespace lucida {

/// Pictures that are not radiance get no exposure, white balance or tone mapping. A transparent one is shown
/// over a checkerboard.
DisplaySettings display_settings(const Params& params, bool radiance, bool transparent = false);

/// The picture as the viewer shows it, for PNG and JPEG files. A transparent one gets `backdrop`: straight
/// alpha suits PNG, and Backdrop::kWhite suits JPEG. A preview is enlarged to `size`.
Image8 developed_picture(const Device& device, const Picture& picture, const Params& params,
                         Backdrop backdrop = Backdrop::kClear, std::optional<ivec2> size = {});

}  // namespace lucida
