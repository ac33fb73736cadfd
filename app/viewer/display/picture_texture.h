// The texture that holds the picture, and the shader that draws it.
#pragma once

#include "kernels/core/vec.h"

namespace lucida::viewer {

/// In framebuffer pixels, from the top left corner.
struct PixelRect {
  ivec2 origin{0};
  ivec2 size{0};
};

class PictureTexture {
 public:
  PictureTexture();
  PictureTexture(const PictureTexture&) = delete;
  PictureTexture& operator=(const PictureTexture&) = delete;
  ~PictureTexture();

  /// Copies from a pixel buffer object, without a trip through the host.
  void upload(unsigned pixel_buffer, ivec2 size);
  void draw(const PixelRect& where, ivec2 framebuffer_size) const;

 private:
  unsigned program_ = 0;
  unsigned vertex_array_ = 0;
  unsigned texture_ = 0;
  ivec2 size_{0};
};

}  // namespace lucida::viewer
