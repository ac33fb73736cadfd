// Searches a StreamBvh with many rays in turn, a step each, and may be used only if use_avx2().
#pragma once

#include <span>

#include "kernels/accel/stream_bvh.h"
#include "kernels/core/ray.h"

namespace lucida::kernels {

/// Decides whether a hit stops a ray. If `accept` is null, all do.
struct StreamFilter {
  const void* context = nullptr;
  bool (*accept)(const void* context, const Ray& ray, const Hit& candidate) = nullptr;
};

/// A miss keeps its ray's t_max. Of hits at one distance the highest face wins, as on a GPU.
void stream_closest_hits(const StreamBvh& bvh, std::span<const Ray> rays, StreamFilter filter, Hit* hits);
/// Gives each ray any of its hits.
void stream_any_hits(const StreamBvh& bvh, std::span<const Ray> rays, StreamFilter filter, Hit* hits);

}  // namespace lucida::kernels
