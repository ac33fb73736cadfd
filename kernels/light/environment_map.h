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
    return {tint_ * strength, glm::fract(rotation / 360), size_, texels_.data(), aliases_.data(), overhead_};
  }

 private:
  vec3 tint_;
  ivec2 size_{0};
  vec3 overhead_{1};
  Buffer<EnvironmentTexel> texels_;
  Buffer<AliasEntry> aliases_;
};

}  // namespace lucida::kernels
