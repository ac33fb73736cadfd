// Rewrites the older formats' texture maps into the channels that Material reads.
#pragma once

#include "kernels/core/pixels.h"

namespace lucida::io {

/// A height map becomes a normal map, with white half a percent of the image's width above black. Many
/// exporters put a normal map in the bump slot: that is recognised by its colour, and kept.
Image8 bump_to_normals(Image8 image);
/// Opacity is the alpha channel if the image uses it, and its grey level otherwise.
Image8 opacity_to_red(Image8 image);
Image8 grey_to_alpha(Image8 image);

}  // namespace lucida::io
