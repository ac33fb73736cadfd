// Morphs and skins meshes on a Device, from their rest poses into the scene's vertex arrays.
#pragma once

#include <map>
#include <memory>
#include <span>

#include "kernels/exec/buffer.h"
#include "kernels/geometry/geometry.h"
#include "kernels/mesh/mesh.h"

namespace lucida::kernels {

/// In a Device's memory. An attribute is null if no mesh has it.
struct VertexArrays {
  Vertex* vertices;
  vec2* uvs[2];
  vec4* tangents;
  vec4* colors;
};

struct DeformJob {
  /// Outlives the Deformer, which keeps a copy of it on the device.
  const Mesh* mesh;
  const Deformation* deformation;
  /// Where the deformed mesh lies in the arrays.
  u32 first_vertex;
};

class Deformer {
 public:
  explicit Deformer(Device device);
  Deformer(const Deformer&) = delete;
  Deformer& operator=(const Deformer&) = delete;
  ~Deformer();

  /// One kernel does all jobs. Waits for it, and returns each job's bounds.
  std::vector<Bounds> deform(std::span<const DeformJob> jobs, const VertexArrays& arrays);
  /// Drops its copy of the mesh, which then need outlive it no longer.
  void forget(const Mesh* mesh);

 private:
  struct RestPose;

  Device device_;
  std::map<const Mesh*, std::unique_ptr<RestPose>> rest_poses_;
  /// The jobs, their weights and joints, and their bounds: one upload.
  Buffer<std::byte> arguments_;
};

}  // namespace lucida::kernels
