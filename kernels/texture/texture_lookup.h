// An image and the way to look it up.
#pragma once

#include <glm/mat3x2.hpp>

#include "kernels/core/vec.h"

namespace lucida::kernels {

enum class Wrap : u8 { kRepeat, kClamp, kMirror };

/// UV (0, 0) is the image's top left corner, as in glTF.
struct Texture {
  u32 image = 0;
  /// The colour channels are sRGB-encoded, unless they are floats. Alpha never is.
  bool srgb = false;
  bool nearest = false;
  Wrap wrap_u = Wrap::kRepeat;
  Wrap wrap_v = Wrap::kRepeat;
  /// 0 or 1.
  u32 uv_set = 0;
  /// Looks up transform * (u, v, 1).
  glm::mat3x2 transform{1};

  /// The image lies rotated or mirrored, so the directions in it do not follow the mesh's tangents.
  LUCIDA_HD bool is_turned() const { return transform[0].y != 0 || transform[0].x < 0 || transform[1].y < 0; }
};

}  // namespace lucida::kernels
