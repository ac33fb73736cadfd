// Traces the G-buffer of a frame, with the motion of the camera, of instances and spheres, and of vertices.
#pragma once

#include "kernels/accel/accelerator.h"
#include "kernels/film/gbuffer.h"
#include "kernels/integrator/render_view.h"

namespace lucida::kernels {

/// Any few frames in a row cover the pixels and the squares evenly.
Jitter frame_jitter(u32 frame, int side);

class GBufferPass {
 public:
  /// `view` has the picture's size, and `previous` is the last frame's lens at that size. Objects have moved
  /// since the last keep_pose(). The result is valid until the next call.
  GBuffer trace(const RenderView& view, Accelerator& accelerator, const Lens& previous, const Jitter& jitter);
  void keep_pose(const MirroredGeometry& geometry);

  /// What can move, as it was. Anything that is not in it is taken to have stood still.
  struct Pose {
    View<const Instance> instances;
    View<const Sphere> spheres;
    /// A run of the scene's vertices that holds all that deform.
    View<const Vertex> vertices;
    u32 first_vertex = 0;
  };

 private:
  Pose pose_;
  Buffer<Instance> instances_;
  Buffer<Sphere> spheres_;
  Buffer<Vertex> vertices_;

  Buffer<Ray> rays_;
  Buffer<Hit> hits_;
  Buffer<u32> hit_instances_;
  Buffer<MotionVector> motion_;
  Buffer<SurfaceSample> surfaces_;
  Buffer<SurfaceColors> colors_;
};

}  // namespace lucida::kernels
