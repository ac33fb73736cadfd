// A dot product, and how the type that holds the running sum decides its error.
#pragma once

#include "kernels/exec/buffer.h"
#include "kernels/lab/pinned.h"
#include "kernels/lab/variant.h"

namespace lucida::lab {

using u128 = unsigned __int128;

/// The CPU adds this many products in one running sum.
constexpr std::size_t kDotStrip = 1 << 16;

/// Two arrays of one length, aligned to 16 bytes, and room for a sum from each block.
template <class A, class B, class Result>
struct DotOf {
  DotOf(const Device& device, View<const A> left, View<const B> right, LaunchShape shape, Result* answer)
      : a(left),
        b(right),
        block(shape.block),
        blocks(shape.striding(device, a.size, 1)),
        partial(device, blocks),
        host_partial(device, blocks),
        result(answer) {}

  View<const A> a;
  View<const B> b;
  unsigned block;
  std::size_t blocks;
  /// Wide enough for any kind of sum.
  Buffer<u128> partial;
  Pinned<u128> host_partial;
  /// In host memory, and set when a variant returns.
  Result* result;
};

using Dot = DotOf<float, float, double>;
using ExactDot = DotOf<u32, u64, u128>;

/// Their error grows with the length of a running sum.
Variants<Dot> float_dot_variants();
/// Compensated and double sums, whose error does not.
Variants<Dot> accurate_dot_variants();
Variants<ExactDot> exact_dot_variants();

}  // namespace lucida::lab
