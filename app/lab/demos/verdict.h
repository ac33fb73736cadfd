// Compares what a kernel wrote with an answer worked out on the CPU.
#pragma once

#include <functional>
#include <span>

#include "app/lab/demo.h"

namespace lucida::lab {

struct Verdict {
  bool right = false;
  decltype(render::VariantResult::value) value;
  std::string note;
};

/// Fills `out` with the elements from `first` on, which is a multiple of 32. Called from many threads.
template <class T>
using Expected = std::function<void(std::size_t first, std::span<T> out)>;

/// Checks an array a piece at a time, so that it may be larger than the host's memory. The value is the
/// number of right elements. Where NaN is expected, any number passes. A wrong array's note gives its first
/// bad element, under `name`.
template <class T>
Verdict compare_pieces(const Device& device, View<const T> found, const Expected<T>& expected,
                       double tolerance = 0, std::string_view name = "out");

/// The same, given a function from an index to its element.
template <class T, class Element>
Verdict compare(const Device& device, View<T> found, Element element, double tolerance = 0,
                std::string_view name = "out") {
  const auto expected = [&element](std::size_t first, std::span<T> out) {
    for (T& value : out) value = element(first++);
  };
  return compare_pieces<T>(device, found, expected, tolerance, name);
}

/// The same for a picture, given a function from a pixel to its colour. The value is a checksum of its bits.
Verdict compare_picture(const Device& device, const render::Picture& found,
                        const std::function<vec4(ivec2)>& colour, double tolerance);

}  // namespace lucida::lab
