// Rewrites the older formats' texture maps into the channels that Material reads, at their own precision.
#pragma once

#include "kernels/texture/texture_image.h"

namespace lucida::io {

/// Which part of a picture a map of one number reads, as MTL's -imfchan says.
enum class MapChannel : u8 { kRed, kGreen, kBlue, kAlpha, kLuminance, kUsual };

/// The result is opaque.
TextureImage channel_to_grey(TextureImage image, MapChannel channel);
/// A height map becomes a normal map, with white half a percent of the image's width above black. Many
/// exporters put a normal map in the bump slot: that is recognised by its colour, and kept.
TextureImage bump_to_normals(TextureImage image);
/// Opacity is the alpha channel if the image uses it, and its grey level otherwise.
TextureImage opacity_to_red(TextureImage image);
TextureImage grey_to_alpha(TextureImage image);

}  // namespace lucida::io
