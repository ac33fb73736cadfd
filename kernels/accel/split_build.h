// Builds a binary tree by the surface-area heuristic, with spatial splits (Stich, Friedrich and Dietrich
// 2009).
#pragma once

#include "kernels/accel/linked_tree.h"
#include "kernels/core/progress.h"
#include "kernels/geometry/geometry.h"

namespace lucida::kernels {

/// A leaf holds one face, or a part of one. No leaf is deeper than kMaxTreeDepth.
LinkedTree build_with_splits(const Geometry& geometry, FaceRange range, const Progress& progress);

}  // namespace lucida::kernels
