// The worker's side of picture_demo.h: it keeps the kernel, the scene and the last frame between requests.
#pragma once

#include "app/lab/live/loaded_kernel.h"
#include "app/lab/live/ray_scene.h"

namespace lucida::lab::live {

class PictureRunner {
 public:
  explicit PictureRunner(Device device) : device_(std::move(device)) {}

  Message answer(const std::string& job, const Message& request);

 private:
  void share(const Message& request);
  Message draw(const Message& request);

  Device device_;
  std::optional<LoadedKernel> kernel_;
  std::optional<RayScene> scene_;
  Buffer<float4> latest_;
  Buffer<float4> next_;
  /// The viewer's memory, which frames are copied to. The kernel is not told of it.
  float4* shared_ = nullptr;
};

}  // namespace lucida::lab::live
