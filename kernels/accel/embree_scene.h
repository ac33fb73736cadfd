// The CPU's ray searches, on Embree's vectorised traversal.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/core/ray.h"
#include "kernels/geometry/geometry.h"

struct RTCDeviceTy;
struct RTCSceneTy;

namespace lucida {

class EmbreeScene {
 public:
  /// Decides whether a face with any of `flags` stops a ray.
  struct Filter {
    u32 flags = 0;
    const void* context = nullptr;
    bool (*accept)(const void* context, const Ray& ray, const InstanceHit& candidate) = nullptr;
  };

  /// `geometry` must outlive it.
  explicit EmbreeScene(const Geometry& geometry);

  /// Call once the geometry's tags have changed.
  void read_tags();
  /// Call once its instances or spheres have changed.
  void place_objects();

  InstanceHit closest_hit(const Ray& ray, const Filter& filter) const;
  bool any_hit(const Ray& ray, const Filter& filter) const;

  /// The same for many rays, in packets where the processor and the scene allow.
  void closest_hits(std::span<const Ray> rays, const Filter& filter, std::span<InstanceHit> found) const;
  void any_hits(std::span<const Ray> rays, const Filter& filter, std::span<bool> blocked) const;

 private:
  struct Query;

  using ScenePointer = std::shared_ptr<RTCSceneTy>;

  void check() const;
  bool packs(const Filter& filter) const;

  const Geometry& geometry_;
  std::shared_ptr<RTCDeviceTy> device_;
  /// Each is null while there is nothing to put in it.
  ScenePointer world_;
  ScenePointer objects_;
  std::vector<ScenePointer> shapes_;
  /// kMaskedFace if any face of the world has it.
  u32 mask_ = 0;
};

}  // namespace lucida
