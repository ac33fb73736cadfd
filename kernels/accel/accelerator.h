// The ray-search interface: what finds hits on a Device. A GPU has the wide BVH behind it, the CPU Embree.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "kernels/accel/layout.h"
#include "kernels/accel/mirrored_geometry.h"
#include "kernels/accel/ray_queue.h"
#include "kernels/exec/buffer.h"
#include "kernels/geometry/face_filter.h"

namespace lucida::kernels {

class Accelerator {
 public:
  Accelerator(const Accelerator&) = delete;
  Accelerator& operator=(const Accelerator&) = delete;
  virtual ~Accelerator() = default;

  // The two searches. A GPU queues them on `stream`. The CPU runs them on the calling thread, and many
  // threads may search at once.

  /// Writes each ray's closest hit that the filter accepts.
  virtual void trace_closest(const Device& stream, const RayQueue& rays, const FaceFilter& filter,
                             const HitQueue& hits, RayOrder order) const = 0;
  /// Adds the light of each ray that meets no such hit.
  virtual void trace_shadows(const Device& stream, const RayQueue& rays, const FaceFilter& filter,
                             const ShadowPayloads& payloads) const = 0;

  /// trace_closest() for rays whose number the host knows, on the device's own stream or on all cores.
  /// `instances` may be empty. By default every face is opaque.
  void closest_hits(View<const Ray> rays, View<Hit> hits, View<u32> instances, RayOrder order,
                    const FaceFilter& filter = {});

  /// Follows these changes of its geometry, which have been uploaded, in time proportional to them. It builds
  /// a tree only for a BLAS that gets its first instance; the rest is refitted.
  virtual void update(const GeometryChanges& changes) = 0;

  /// The first trees may be built in a hurry, and better ones in the background. This puts those to use if
  /// they are ready, or with `wait` once they are, and returns whether it did. The hits stay the same.
  virtual bool adopt_better_trees(bool /*wait*/) { return false; }
  virtual bool expects_better_trees() const { return false; }

  /// The trees, if they are wide BVHs, for a kernel that traces a few rays itself.
  virtual std::optional<BvhView> wide_bvh() const { return std::nullopt; }

  /// For the cost view alone, which counts the tests of a wide BVH. An implementation that searches
  /// something else builds one on the first call.
  virtual BvhView bvh_for_costs() = 0;

  const Device& device() const { return geometry_.device(); }
  const MirroredGeometry& geometry() const { return geometry_; }
  /// What the geometry and the wide trees take of the device's memory.
  std::size_t bytes() const { return geometry_.bytes() + tree_bytes(); }

 protected:
  explicit Accelerator(const MirroredGeometry& geometry)
      : geometry_(geometry), lengths_(geometry.device(), 2) {}

 private:
  virtual std::size_t tree_bytes() const = 0;

  const MirroredGeometry& geometry_;
  /// For closest_hits(): of the rays, and of those that are deferred.
  Buffer<QueueLength> lengths_;
  Buffer<u32> deferred_;
};

/// The implementation that suits the geometry's device. `geometry` has been uploaded, and outlives it.
std::unique_ptr<Accelerator> make_accelerator(const MirroredGeometry& geometry);
/// Needs a GPU.
std::unique_ptr<Accelerator> make_wide_bvh_accelerator(const MirroredGeometry& geometry);
std::unique_ptr<Accelerator> make_embree_accelerator(const MirroredGeometry& geometry);

}  // namespace lucida::kernels
