// The CPU's tree over the world's faces: eight boxes a node and eight triangles a leaf, one to an AVX lane.
#pragma once

#include <cstdlib>
#include <memory>

#include "kernels/geometry/geometry.h"

struct RTCDeviceTy;

namespace lucida::kernels {

constexpr int kStreamLanes = 8;
constexpr int kMaxStreamDepth = 40;

/// A node's or leaf's offset in half cache lines, which is even, plus kStreamLeaf for a leaf.
using StreamRef = u32;
constexpr StreamRef kStreamLeaf = 1;
constexpr std::size_t kStreamUnit = 32;

struct alignas(64) StreamNode {
  /// By axis, the low planes and then the high ones. An unused slot's box is empty.
  float planes[3][2][kStreamLanes];
  StreamRef children[kStreamLanes];
  /// By the signs of a ray's direction: the slots from the farthest to the nearest, four bits each.
  u32 orders[8];
};

struct alignas(64) StreamLeaf {
  /// By axis and corner. An unused lane has NaN.
  float corners[3][3][kStreamLanes];
  u32 faces[kStreamLanes];
};

class StreamBvh {
 public:
  /// Builds with Embree's builder. If that fails, the tree is empty and `device` has the error.
  StreamBvh(RTCDeviceTy* device, const Geometry& geometry);

  /// kNone if it is empty.
  StreamRef root() const { return root_; }
  const std::byte* data() const { return memory_.get(); }

 private:
  std::unique_ptr<std::byte, decltype(&std::free)> memory_{nullptr, std::free};
  StreamRef root_ = kNone;
};

}  // namespace lucida::kernels
