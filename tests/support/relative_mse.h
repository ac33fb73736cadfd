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

/// The root mean square of the difference, over that of the reference.
inline double relative_rms(const ImageF& image, const ImageF& reference) {
  double error = 0;
  double total = 0;
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    error += length_squared(vec3(image.pixels[i] - reference.pixels[i]));
    total += length_squared(vec3(reference.pixels[i]));
  }
  return std::sqrt(error / total);
}

}  // namespace lucida::test
