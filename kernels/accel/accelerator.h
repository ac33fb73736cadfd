// The structure that finds hits on a Device: wide trees on a GPU, Embree on the CPU.
#pragma once

#include "kernels/accel/embree_scene.h"
#include "kernels/accel/layout.h"
#include "kernels/exec/buffer.h"

namespace lucida {

class WideTrees;

/// Flips these bits in the tags of some faces.
struct TagChange {
  FaceRange faces;
  u32 bits;
};

class Accelerator {
 public:
  Accelerator(const Device& device, Geometry geometry);
  Accelerator(const Accelerator&) = delete;
  Accelerator& operator=(const Accelerator&) = delete;
  ~Accelerator();

  /// Builds the tree over instances and spheres again, and one for each shape that has none and is now
  /// placed.
  void rearrange(std::span<const TagChange> changes, std::vector<Instance> instances,
                 std::vector<Sphere> spheres);

  /// On a GPU the first trees are built in a hurry, and better ones in the background. This puts those to use
  /// if they are ready, or with `wait` once they are, and returns whether it did. The hits stay the same.
  bool adopt_better_trees(bool wait = false);
  bool expects_better_trees() const;
  /// Gives the CPU a bvh() too.
  void require_wide_trees();

  /// In host memory.
  const Geometry& geometry() const { return geometry_; }
  View<const Vertex> vertices() const { return vertices_; }
  View<const Face> faces() const { return faces_; }
  View<const Instance> instances() const { return instances_; }
  View<const Sphere> spheres() const { return spheres_; }
  /// What the geometry and the wide trees take of the device's memory.
  std::size_t bytes() const;

  /// There are instances or spheres, which only the general traversal knows.
  bool general() const { return instances_.size + spheres_.size > 0; }
  /// On a GPU.
  BvhView bvh() const;
  /// On the CPU.
  const EmbreeScene& embree() const { return *embree_; }

  /// Queues the search for each ray's closest hit, with every face opaque. `instances` may be empty unless
  /// the scene is general(). Coherent rays are those of neighbouring pixels, in order.
  void closest_hits(View<const Ray> rays, View<Hit> hits, View<u32> instances, bool coherent);

 private:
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
  Buffer<u32> counters_;
  std::unique_ptr<WideTrees> trees_;
  std::unique_ptr<EmbreeScene> embree_;
};

}  // namespace lucida
