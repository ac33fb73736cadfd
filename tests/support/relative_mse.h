// The error of a picture, as the performance page defines it.
#pragma once

#include "kernels/core/pixels.h"

namespace lucida::test {

inline double relative_mse(const ImageF& image, const ImageF& reference) {
  double sum = 0;
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    const vec3 right = reference.pixels[i];
    const vec3 error = vec3(image.pixels[i]) - right;
    sum += average(error * error / (right * right + 0.01F));
  }
  return sum / static_cast<double>(image.pixels.size());
}

}  // namespace lucida::test
