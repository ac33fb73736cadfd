// A backplate: what is laid behind a clear picture once that has been exposed and tone mapped.
#pragma once

#include "kernels/core/pixels.h"

namespace lucida::kernels {

/// Linear Rec. 709, from the picture's top to its bottom.
struct Gradient {
  vec3 top{0};
  vec3 bottom{0};

  bool operator==(const Gradient&) const = default;
  /// Even steps of the square root look about even.
  LUCIDA_HD vec3 at(int row, int rows) const {
    if (top == bottom) return top;
    const vec3 root =
        glm::mix(sqrt(top), sqrt(bottom), (static_cast<float>(row) + 0.5F) / static_cast<float>(rows));
    return root * root;
  }
};

struct Plate {
  Gradient gradient;
  /// If it has pixels, it is shown instead.
  ImageF picture;

  /// The picture fills that size, and is cropped about its middle where the shapes differ.
  ImageF fitted(ivec2 size) const;
  /// Adds `weight` times what shows through each pixel of a clear picture.
  void lay_behind(ImageF& clear, float weight = 1) const;
};

}  // namespace lucida::kernels
