// The view.* parameters, which change how a picture looks and never restart it.
#pragma once

#include "app/demos/demo.h"
#include "kernels/render/resolve.h"

namespace lucida {

/// Pictures that are not radiance get no exposure and no tone mapping.
DisplaySettings display_settings(const Params& params, bool radiance);

/// The picture as the viewer shows it, for PNG and JPEG files.
Image8 developed_picture(const Device& device, const Picture& picture, const Params& params);

}  // namespace lucida
