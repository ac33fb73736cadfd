// The open scene as picture kernels trace it: gathered in the viewer, and given its trees in the worker.
#pragma once

#include <lucida/frame.h>

#include "app/lab/live/loaded_kernel.h"
#include "app/scene/posed_scene.h"
#include "kernels/accel/wide_bvh_set.h"

namespace lucida::lab::live {

/// The visible meshes and spheres. A mesh that several nodes share is there once.
Message scene_message(const scene::PosedScene& posed);

class RayScene {
 public:
  RayScene(const Device& device, const Message& scene);

  lucida_picture_data::Scene view() const;
  /// All that view() points to.
  std::vector<AllowedArray> arrays() const;

 private:
  Buffer<kernels::Face> faces_;
  Buffer<float3> normals_;
  Buffer<lucida_picture_data::Object> objects_;
  kernels::WideBvhSet mesh_trees_;
  kernels::WideBvhSet object_tree_;
  float size_;
};

}  // namespace lucida::lab::live
