// The arrays that a picture's surfaces are described in.
#pragma once

#include "kernels/core/vec.h"

namespace lucida::kernels {

/// All are 0 where a pixel sees nothing.
struct SurfaceIds {
  int object = 0;
  int instance = 0;
  int material = 0;
};

/// Each id of a ground that can be seen itself.
constexpr int kGroundId = -1;

/// In a Device's memory, by pixel, in rows from top to bottom. Those that are null are left out.
struct LayerViews {
  /// Along the view axis; infinite for the background.
  float* depth = nullptr;
  /// In the world; zero for the background.
  vec3* position = nullptr;
  /// Likewise. It is the shading normal, on the camera's side of the surface.
  vec3* normal = nullptr;
  int* object_id = nullptr;
  int* instance_id = nullptr;
  int* material_id = nullptr;
  /// In pixels, right and down. It is not a number if the point is behind the other camera.
  vec2* flow = nullptr;

  bool has_ids() const { return object_id != nullptr || instance_id != nullptr || material_id != nullptr; }
  bool operator==(const LayerViews&) const = default;
};

}  // namespace lucida::kernels
