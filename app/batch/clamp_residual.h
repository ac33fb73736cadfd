// Keeps the pixels of a file in range, and what that takes from them for a merge. A ground that catches
// shadows subtracts light, so at few samples a mean can be negative, or its alpha above 1.
#pragma once

#include "app/io/image/exr.h"

namespace lucida::batch {

/// Makes colours not negative and, if `transparent`, alpha from 0 to 1. Returns what that took off, which has
/// no pixels if all were in range.
ImageF take_residual(ImageF& film, bool transparent);

std::vector<io::ExrChannel> residual_channels(const ImageF& residual);

/// Adds the residual that an EXR file holds, if it holds any, to the film that was read from it.
void restore_clamp_residual(std::span<const u8> bytes, const io::ExrHeader& header, ImageF& film);

}  // namespace lucida::batch
