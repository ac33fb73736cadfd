// The compressed pixels of a PNG file, made on all cores. libpng uses one, and takes longer than a GPU does
// to render the picture.
#pragma once

#include "app/base/file_bytes.h"
#include "kernels/core/pixels.h"

namespace lucida::io {

/// The contents of the IDAT chunks, for 3 or 4 channels. They do not depend on the number of cores.
std::vector<Bytes> compress_png_pixels(const Image8& image, int channels);

}  // namespace lucida::io
