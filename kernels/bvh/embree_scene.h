// The CPU's ray searches, on Embree's vectorised traversal.
#pragma once

#include <memory>

#include "kernels/bvh/geometry.h"
#include "kernels/bvh/ray.h"

struct RTCDeviceTy;
struct RTCSceneTy;

namespace lucida {

class EmbreeScene {
 public:
  /// Decides whether a face with any of `flags` stops a ray.
  struct Filter {
    u32 flags = 0;
    const void* context = nullptr;
    bool (*accept)(const void* context, const Ray& ray, const PlacedHit& candidate) = nullptr;
  };

  explicit EmbreeScene(Geometry geometry);

  PlacedHit closest_hit(const Ray& ray, const Filter& filter) const;
  bool any_hit(const Ray& ray, const Filter& filter) const;

 private:
  struct Query;

  Geometry geometry_;
  std::shared_ptr<RTCDeviceTy> device_;
  std::shared_ptr<RTCSceneTy> scene_;
};

}  // namespace lucida
