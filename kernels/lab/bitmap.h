// A sine pattern, mirrored within each 16 x 16 tile through shared memory: why a barrier is needed.
#pragma once

#include "kernels/lab/variant.h"

namespace lucida::lab {

constexpr int kBitmapTile = 16;

struct Bitmap {
  vec4* pixels;
  ivec2 size;
  /// Of the pattern, in pixels.
  int period;
  /// Without it the GPU races, and the CPU acts out one order that the warps could run in.
  bool barrier;
};

/// The linear colour of a shade from 0 to 1.
LUCIDA_HD vec4 bitmap_colour(float shade) {
  return {0.8F * shade * shade * shade, shade * (0.3F + 0.7F * shade), 0.02F + 0.4F * shade, 1};
}

Launched draw_bitmap(const Device& device, const Bitmap& bitmap);

}  // namespace lucida::lab
