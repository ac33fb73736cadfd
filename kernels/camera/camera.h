// A camera as users describe it. Right-handed; the picture's top is towards `up`.
#pragma once

#include "kernels/core/vec.h"

namespace lucida::kernels {

struct Camera {
  vec3 eye{0, 0, 5};
  vec3 target{0};
  vec3 up{0, 1, 0};
  /// Vertical field of view in degrees.
  float fov = 40;
  /// Parallel rays through the window that `fov` spans at the target.
  bool orthographic = false;
  /// Lens radius in scene units; 0 is a pinhole.
  float aperture = 0;
  /// Distance to the plane in focus; 0 focuses on the target.
  float focus_distance = 0;
  /// The share of each object's motion that the picture shows, from 0 to 1.
  float shutter = 1;
  /// Slides the picture right and up from the axis without turning the camera, in picture heights.
  vec2 shift{0};
};

}  // namespace lucida::kernels
