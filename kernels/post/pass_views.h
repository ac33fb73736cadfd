// False-colour pictures of what the renderer knows of each pixel. They are linear, and are shown as they are.
#pragma once

#include "kernels/exec/buffer.h"
#include "kernels/film/film_view.h"

namespace lucida::kernels {

/// Each call queues its kernel, and its result is valid until the next call.
class PassViews {
 public:
  /// The top of the cost ramp, in tests of nodes and primitives. It is fixed so that scenes can be compared.
  static constexpr float kMostTests = 100;

  View<const vec4> albedo(const Device& device, const FilmView& film);
  /// Each axis runs from 0 to 255 in sRGB.
  View<const vec4> normal(const Device& device, const FilmView& film);
  /// From pale at the picture's nearest to dark blue at its farthest, evenly in 1 / depth.
  View<const vec4> depth(const Device& device, const FilmView& film);
  /// From dark at none to pale at `most`, evenly in the square root.
  View<const vec4> samples(const Device& device, const FilmView& film, int most);
  /// The same ramp for the sum of each pixel's two counts.
  View<const vec4> cost(const Device& device, View<const vec2> tests);

 private:
  template <class Color>
  View<const vec4> paint(const Device& device, std::size_t pixels, const Color& color);

  Buffer<vec4> picture_;
  Buffer<float> probes_;
};

}  // namespace lucida::kernels
