// The structure that finds hits on a Device: the wide tree on a GPU, Embree on the CPU.
#pragma once

#include "kernels/bvh/embree_scene.h"
#include "kernels/bvh/layout.h"
#include "kernels/exec/buffer.h"

namespace lucida {

class Accelerator {
 public:
  Accelerator(const Device& device, Geometry geometry);

  View<const Vertex> vertices() const { return vertices_.view(); }
  View<const Face> faces() const { return faces_.view(); }
  View<const Placement> placements() const { return placements_.view(); }
  View<const Ball> balls() const { return balls_.view(); }

  /// A copy of what it was built over.
  Geometry download() const {
    return {vertices_.download(),   faces_.download(), world_, shapes_,
            placements_.download(), balls_.download()};
  }

  /// There are placements or spheres, which only the general traversal knows.
  bool general() const { return placements_.size() + balls_.size() > 0; }
  /// On a GPU.
  BvhView bvh() const {
    return {nodes_.data(), primitives_.data(), shape_roots_.data(), placements_.data(), balls_.data()};
  }
  /// On the CPU.
  const EmbreeScene& embree() const { return *embree_; }

  /// Queues the search for each ray's closest hit, with every face opaque. `placements` may be empty unless
  /// the scene is general(). Coherent rays are those of neighbouring pixels, in order.
  void closest_hits(View<const Ray> rays, View<Hit> hits, View<u32> placements, bool coherent);

 private:
  Device device_;
  FaceRange world_;
  std::vector<FaceRange> shapes_;
  Buffer<Vertex> vertices_;
  Buffer<Face> faces_;
  Buffer<Placement> placements_;
  Buffer<Ball> balls_;
  Buffer<WideNode> nodes_;
  Buffer<LeafPrimitive> primitives_;
  Buffer<u32> shape_roots_;
  Buffer<u32> counters_;
  std::unique_ptr<EmbreeScene> embree_;
};

}  // namespace lucida
