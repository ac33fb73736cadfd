// Z and the Cryptomatte layers of an EXR file, after version 1.2 of the Cryptomatte specification.
#pragma once

#include "app/io/image/exr.h"
#include "kernels/film/id_mattes.h"

namespace lucida::batch {

struct Compositing {
  kernels::IdMattes mattes;
  /// By kind: see MatteNames.
  std::array<std::string, kernels::kMatteKinds> manifests;
};

std::vector<io::ExrChannel> compositing_channels(const kernels::IdMattes& mattes);
io::ExrTexts compositing_texts(const Compositing& layers);

bool has_compositing(const io::ExrHeader& header);
/// The manifests of a file that has_compositing(), and mattes to decode its compositing_channels() into.
Compositing blank_compositing(const io::ExrHeader& header);

/// Mixes in other samples of the same picture, which are `share` of them all.
void blend_mattes(kernels::IdMattes& mattes, const kernels::IdMattes& other, float share);

}  // namespace lucida::batch
