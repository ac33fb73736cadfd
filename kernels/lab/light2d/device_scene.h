// A 2D scene in a device's memory, in the form that rays are tested against.
#pragma once

#include "kernels/exec/buffer.h"
#include "kernels/lab/light2d/geometry.h"

namespace lucida::lab::light2d {

class DeviceScene {
 public:
  void upload(const Device& device, const Scene& scene);
  const SceneView& view() const { return view_; }

 private:
  Buffer<Object> objects_;
  Buffer<Part> parts_;
  Buffer<Edge> edges_;
  SceneView view_{};
};

}  // namespace lucida::lab::light2d
