// What each pixel's centre sees: its depth, position, normal and ids, and where it is at another moment.
#pragma once

#include <span>

#include "kernels/accel/accelerator.h"
#include "kernels/integrator/render_view.h"
#include "kernels/layers/layer_views.h"
#include "kernels/storage/object_ids.h"

namespace lucida::kernels {

/// Takes an object's surface to another moment, in the view's coordinates.
struct ObjectMotion {
  Affine to_other;
  /// Unless it is kNone, the object deforms, and the request's corners from here on are those of its faces.
  u32 first_corner = kNone;
  u32 first_face = 0;
};

struct SurfaceRequest {
  LayerViews layers;
  /// The world point that the view's coordinates start from.
  vec3 origin{0};
  /// The camera's, of unit length.
  vec3 forward{0};
  /// By the ids of objects. It is read only for the layers of ids.
  std::span<const SurfaceIds> ids;
  /// The ids of the view's panel lights.
  std::span<const u32> panels;

  // These are read only for the flow.
  Lens other_lens;
  /// By the ids of objects.
  std::span<const ObjectMotion> motions;
  /// Three to a face, at the other moment.
  std::span<const vec3> corners;
};

class SurfaceLayers {
 public:
  /// Queues the work. No value is a blend of two surfaces.
  void trace(const RenderView& view, Accelerator& accelerator, const ObjectIds& objects,
             const SurfaceRequest& request);

 private:
  Buffer<Ray> rays_;
  Buffer<Hit> hits_;
  Buffer<u32> instances_;
  Buffer<SurfaceIds> ids_;
  Buffer<u32> panels_;
  Buffer<ObjectMotion> motions_;
  Buffer<vec3> corners_;
};

}  // namespace lucida::kernels
