// The picture kernels' headers and examples as plain C++, so that they are tested without a GPU too.
#pragma once

#include <bit>
#include <cmath>
#include <vector>

#include <lucida/frame.h>

namespace on_host {

namespace lucida_picture_data {
using namespace ::lucida_picture_data;
}

inline thread_local uint3 blockIdx{};
constexpr uint3 blockDim{1, 1, 1};
constexpr uint3 threadIdx{};
// NOLINTBEGIN(bugprone-reserved-identifier): CUDA's own names
inline int __popc(unsigned bits) { return std::popcount(bits); }
inline float __uint_as_float(unsigned bits) { return std::bit_cast<float>(bits); }
// NOLINTEND(bugprone-reserved-identifier)

#include <lucida/picture.cuh>

namespace life {
#include "examples/kernels/life.cu"
}
namespace occlusion {
#include "examples/kernels/occlusion.cu"
}

/// One launch. `pixels` holds the previous frame, and then this one.
template <class Function>
void draw(::lucida_picture_data::Frame frame, std::vector<float4>& pixels, Function function) {
  pixels.resize(static_cast<std::size_t>(frame.width) * frame.height);
  const std::vector<float4> previous = pixels;
  frame.previous = previous.data();
  frame.out = pixels.data();
  for (unsigned i = 0; i < pixels.size(); ++i) {
    blockIdx = {i % frame.width, i / frame.width, 0};
    Pixel p(frame);
    p.store(function(p));
  }
}

}  // namespace on_host
