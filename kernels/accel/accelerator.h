// The ray-search interface: what finds hits on a Device. A GPU has the wide BVH behind it, the CPU Embree.
#pragma once

#include <memory>
#include <span>

#include "kernels/accel/layout.h"
#include "kernels/accel/ray_queue.h"
#include "kernels/exec/buffer.h"
#include "kernels/geometry/face_filter.h"

namespace lucida {

/// Flips these bits in the tags of some faces.
struct TagChange {
  FaceRange faces;
  u32 bits;
};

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

  /// Builds the tree over instances and spheres again, and one for each shape that has none and is now
  /// placed.
  void rearrange(std::span<const TagChange> changes, std::vector<Instance> instances,
                 std::vector<Sphere> spheres);

  /// The first trees may be built in a hurry, and better ones in the background. This puts those to use if
  /// they are ready, or with `wait` once they are, and returns whether it did. The hits stay the same.
  virtual bool adopt_better_trees(bool /*wait*/) { return false; }
  virtual bool expects_better_trees() const { return false; }

  /// For the cost view alone, which counts the tests of a wide BVH. An implementation that searches
  /// something else builds one on the first call.
  virtual BvhView bvh_for_costs() = 0;

  const Device& device() const { return device_; }
  /// In host memory.
  const Geometry& geometry() const { return geometry_; }
  View<const Vertex> vertices() const { return vertices_; }
  View<const Face> faces() const { return faces_; }
  View<const Instance> instances() const { return instances_; }
  View<const Sphere> spheres() const { return spheres_; }
  /// What the geometry and the wide trees take of the device's memory.
  std::size_t bytes() const;

 protected:
  Accelerator(const Device& device, Geometry geometry);

  /// `trees` with the instances and the spheres.
  BvhView with_objects(BvhView trees) const;

 private:
  /// The geometry's tags have changed.
  virtual void read_tags() = 0;
  /// Its instances or spheres have.
  virtual void place_objects() = 0;
  virtual std::size_t tree_bytes() const = 0;

  void change_tags(std::span<const TagChange> changes);
  void mirror_objects();

  Device device_;
  Geometry geometry_;
  Buffer<Vertex> vertices_copy_;
  Buffer<Face> faces_copy_;
  Buffer<Instance> instances_copy_;
  Buffer<Sphere> spheres_copy_;
  View<const Vertex> vertices_;
  View<const Face> faces_;
  View<const Instance> instances_;
  View<const Sphere> spheres_;
  Buffer<QueueLength> length_;
};

/// The implementation that suits the device.
std::unique_ptr<Accelerator> make_accelerator(const Device& device, Geometry geometry);
/// Needs a GPU.
std::unique_ptr<Accelerator> make_wide_bvh_accelerator(const Device& device, Geometry geometry);
std::unique_ptr<Accelerator> make_embree_accelerator(Geometry geometry);

}  // namespace lucida
