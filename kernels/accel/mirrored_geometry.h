// A Geometry in host memory and on a Device, and the changes that its trees have yet to follow.
#pragma once

#include <unordered_map>
#include <utility>

#include "kernels/exec/mirror.h"
#include "kernels/geometry/geometry.h"

namespace lucida::kernels {

struct GeometryChanges {
  /// Some face's tag differs.
  bool tags = false;
  /// Those whose vertices have moved.
  std::vector<u32> blases;
  /// Those of them that have grown so much that their trees are built again. A tree over a mesh that was
  /// scaled to nothing has no order for a refit to keep.
  std::vector<u32> outgrown;
  /// Those that differ, or are new. One may be listed twice.
  std::vector<u32> instances;
  std::vector<u32> spheres;
};

class MirroredGeometry {
 public:
  MirroredGeometry(Device device, Geometry geometry);

  const Device& device() const { return device_; }
  /// On a GPU it lacks what kernels wrote to vertices(), unless that was downloaded.
  const Geometry& host() const { return host_; }
  /// For adding vertices, faces and BLASes. Embree and the background builder read the first two in place, so
  /// once there are trees, they must not outgrow their capacity.
  Geometry& append() { return host_; }

  /// Flips these bits in the tags of some faces.
  void flip_tags(FaceRange faces, u32 bits);
  /// An index may be that of the next element. An instance whose BLAS has `deformed` counts as changed.
  void set_instance(u32 index, const Instance& instance, bool deformed = false);
  void set_sphere(u32 index, const Sphere& sphere);
  /// A kernel has moved the vertices of a BLAS that deforms, and this is their box.
  void set_deformed(u32 blas, const Bounds& bounds);
  void download_vertices(u32 first, u32 count);

  /// Queues the upload of what has changed. The views below are valid from then until the next change.
  void upload();
  GeometryChanges take_changes() { return std::exchange(changes_, {}); }

  View<Vertex> vertices() const { return vertices_.view(); }
  View<const Face> faces() const { return faces_.view(); }
  View<const Instance> instances() const { return instances_.view(); }
  View<const Sphere> spheres() const { return spheres_.view(); }
  /// Some face has kMaskedFace.
  bool has_masked_faces() const { return masked_faces_ > 0; }
  u32 enabled_instances() const { return enabled_instances_; }
  u32 enabled_spheres() const { return enabled_spheres_; }
  bool has_objects() const { return enabled_instances_ + enabled_spheres_ > 0; }
  std::size_t bytes() const;

 private:
  Device device_;
  Geometry host_;
  Mirror<Vertex> vertices_;
  Mirror<Face> faces_;
  Mirror<Instance> instances_;
  Mirror<Sphere> spheres_;
  GeometryChanges changes_;
  /// By BLAS that deforms: its radius when it was last built.
  std::unordered_map<u32, float> built_radii_;
  u32 masked_faces_ = 0;
  u32 enabled_instances_ = 0;
  u32 enabled_spheres_ = 0;
};

}  // namespace lucida::kernels
