// Finds out which solids the camera is in.
#pragma once

#include "kernels/accel/accelerator.h"
#include "kernels/integrator/render_view.h"

namespace lucida::kernels {

/// A few rays go up from the eye, since a liquid may be no more than its surface. The camera is in a solid
/// that most of them leave without having entered it. They are traced only if the eye is in a Vessel.
class CameraInterior {
 public:
  Interior find(const RenderView& view, Accelerator& accelerator);

 private:
  Buffer<Ray> rays_;
  Buffer<Hit> hits_;
  Buffer<u32> instances_;
  Buffer<int> crossings_;
  Buffer<u32> solids_;
  Buffer<Interior> found_;
};

}  // namespace lucida::kernels
