// Builds better trees than the H-PLOC builder does, hundreds of times more slowly, on the CPU.
#pragma once

#include "kernels/accel/wide_bvh_set.h"
#include "kernels/core/progress.h"

namespace lucida::kernels {

/// A tree for each range, in host memory, whose leaves are yet to be filled. It reads no tags, so they may
/// change meanwhile. Throws Cancelled soon after `progress` is cancelled, and an Error if a tree gets too
/// deep.
WideBvhSet build_sbvh(const Geometry& geometry, std::span<const FaceRange> ranges, const Progress& progress);

}  // namespace lucida::kernels
