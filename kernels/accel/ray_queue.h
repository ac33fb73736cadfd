// The queues that a ray search reads and writes, in its Device's memory.
#pragma once

#include "kernels/core/ray.h"

namespace lucida::kernels {

/// In device memory, so that the host need not wait to learn it.
struct QueueLength {
  u32 count;
  /// Zero before a search, which may use it to share the rays out.
  u32 claimed;
};

/// Some entries of another queue, set aside for a slower kernel. It starts empty, with room for them all.
struct DeferredQueue {
  u32* entries = nullptr;
  QueueLength* length = nullptr;
};

struct RayQueue {
  const Ray* rays;
  QueueLength* length;
  /// A GPU needs it if the scene has instances or spheres, for the rays that come near them.
  DeferredQueue deferred = {};
  /// The most rays that a GPU searches at once, so that other streams have the rest of it.
  u32 width = kNone;
};

/// Coherent rays are those of neighbouring pixels, in order. It affects only the speed.
enum class RayOrder { kCoherent, kScattered };

/// By ray.
struct HitQueue {
  Hit* hits;
  /// May be null if the scene has no instances.
  u32* instances;

  LUCIDA_HD u32 instance(u32 ray) const { return instances == nullptr ? kNone : instances[ray]; }
};

/// A colour, and the path that it belongs to.
struct alignas(16) PathColor {
  vec3 color;
  u32 path;
};

struct alignas(16) PathRadiance {
  vec3 color;
  float alpha;

  /// One store on a GPU. A CPU would stall on packing the numbers first.
  LUCIDA_HD void set(vec3 light, float coverage) {
#ifdef __CUDA_ARCH__
    *this = {light, coverage};
#else
    for (int i = 0; i < 3; ++i) color[i] = light[i];
    alpha = coverage;
#endif
  }

  /// A path has one ray in a queue at most, so this need not be atomic.
  LUCIDA_HD void add(vec3 light) {
    const PathRadiance before = *this;
    set(before.color + light, before.alpha);
  }

  /// The same sum. On Hopper an atomic spares the wait for the load, but slows a kernel that is bound by
  /// memory.
  LUCIDA_HD void add_without_waiting(vec3 light) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    atomicAdd(reinterpret_cast<float4*>(this), make_float4(light.x, light.y, light.z, 0));
#else
    add(light);
#endif
  }
};

/// What shadow rays carry. The search itself adds it up, which saves a pass over the queue.
struct ShadowPayloads {
  /// By ray.
  const PathColor* lights;
  /// By path.
  PathRadiance* radiance;
};

}  // namespace lucida::kernels
