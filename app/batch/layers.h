// A film and its AOVs as the channels of an EXR file.
#pragma once

#include "app/io/image/exr.h"
#include "kernels/film/aovs.h"

namespace lucida::batch {

/// Each level includes the ones before it.
enum class Layers {
  kOff,
  /// Albedo, normal and depth.
  kSurface,
  /// Also what a merge needs to weigh pixels and to denoise them.
  kAll
};

/// `aovs` is not empty, unless no layers are asked for.
std::vector<io::ExrChannel> film_channels(const ImageF& film, bool transparent,
                                          std::span<const kernels::Aovs> aovs, Layers layers);

/// Alpha under a name that other programs leave alone.
io::ExrChannel coverage_channel(const ImageF& film);

/// The highest level that the file has every channel of.
Layers layers_in(const io::ExrHeader& header);

}  // namespace lucida::batch
