// Fits the boxes of wide trees to leaves that have moved. Each node keeps its children, but not their order.
#pragma once

#include "kernels/accel/wide_bvh_set.h"

namespace lucida::kernels {

/// Queues the refit of trees over faces, whose leaves have been filled. `boxes` is working memory.
void refit_faces(const Device& device, const WideBvhSet& trees, Buffer<Bounds>& boxes);

/// The same for a TLAS, given the box of each instance and sphere. An empty box is never entered.
void refit_objects(const Device& device, const WideBvhSet& tree, const Bounds* instances,
                   const Bounds* spheres, Buffer<Bounds>& boxes);

}  // namespace lucida::kernels
