// An environment map and its sampling table on a Device.
#pragma once

#include "kernels/core/pixels.h"
#include "kernels/exec/buffer.h"
#include "kernels/light/environment.h"

namespace lucida::kernels {

class EnvironmentMap {
 public:
  explicit EnvironmentMap(vec3 constant = vec3(0)) : tint_(constant) {}
  /// Negative and non-finite pixels count as black.
  EnvironmentMap(const Device& device, const ImageF& image);

  /// `rotation` is in degrees, anticlockwise seen from above.
  EnvironmentView view(float strength = 1, float rotation = 0) const {
    return {tint_ * strength,
            glm::fract(rotation / 360),
            size_,
            texels_.data(),
            aliases_.data(),
            overhead_,
            blurred_size_.x > 0 ? blurred_.data() : nullptr,
            blurred_size_};
  }

  /// The camera is to see it through a Gaussian of this deviation in degrees; 0 keeps it sharp. Views are no
  /// longer valid then.
  void blur(float degrees);

 private:
  vec3 tint_;
  ivec2 size_{0};
  vec3 overhead_{1};
  Buffer<EnvironmentTexel> texels_;
  Buffer<AliasEntry> aliases_;
  float blur_ = 0;
  /// What each blur starts from, once there has been one.
  ImageF reduced_;
  ivec2 blurred_size_{0};
  Buffer<EnvironmentTexel> blurred_;
};

}  // namespace lucida::kernels
