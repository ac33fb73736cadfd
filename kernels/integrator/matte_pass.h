// Traces a picture's camera rays again, to count what they meet first (Friedman and Jones 2015).
#pragma once

#include <functional>
#include <span>

#include "kernels/accel/accelerator.h"
#include "kernels/film/id_mattes.h"
#include "kernels/integrator/render_view.h"
#include "kernels/storage/object_ids.h"

namespace lucida::kernels {

/// The scene at one moment.
struct MatteScene {
  RenderView view;
  Accelerator* accelerator;
  ObjectIds ids;
};

struct MatteRequest {
  /// By the ids of objects.
  std::span<const MatteIds> objects;
  /// In the order of the view's panel lights.
  std::span<const MatteIds> panels;
  /// For a ground that can be seen itself.
  MatteIds ground;
  /// The camera's, of unit length.
  vec3 forward;
  u32 samples;
  /// The scene as this sample of the request sees it, or for kNone as the shutter opens. It may throw.
  std::function<MatteScene(u32 sample)> scene_for;
};

IdMattes trace_mattes(const MatteRequest& request);

}  // namespace lucida::kernels
