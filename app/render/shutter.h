// The motion blur of animations: each sample sees the whole scene at a moment of its own while the shutter is
// open.
#pragma once

#include "app/render/settings.h"
#include "app/scene/posed_scene.h"

namespace lucida::render {

class Shutter {
 public:
  /// `opening` is the scene as the shutter opens.
  Shutter(const scene::PosedScene& opening, const Settings& settings);

  bool blurs() const { return seconds_ > 0; }
  /// Any run of samples covers the exposure evenly. It depends only on the seed and the sample's number.
  scene::Time moment(u32 sample) const;
  /// A view that is one of the scene's cameras as the shutter opens stays with that camera.
  kernels::Camera camera(const scene::PosedScene& now) const;

 private:
  scene::Time opening_;
  double seconds_;
  u32 seed_;
  kernels::Camera camera_;
  Id<scene::Node> mount_;
  glm::dmat4 to_mount_{1};
};

}  // namespace lucida::render
