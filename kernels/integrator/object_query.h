// Asks which object a ray meets, or each pixel sees: for picking, and for outlining a selection.
#pragma once

#include <optional>

#include "kernels/accel/accelerator.h"
#include "kernels/integrator/render_view.h"
#include "kernels/storage/object_ids.h"

namespace lucida::kernels {

/// In the view's coordinates.
struct ObjectHit {
  /// kNone for the ground.
  u32 id;
  vec3 position;
  /// Of unit length, on the side that the ray came from.
  vec3 normal;
  float distance;
  vec3 shading_normal{0, 1, 0};
};

/// The answers owe nothing to chance: a face counts wherever it is not almost clear.
class ObjectQuery {
 public:
  /// With `cull`, the ray passes through the back faces that the camera does not see.
  std::optional<ObjectHit> cast(const RenderView& view, Accelerator& accelerator, const ObjectIds& ids,
                                const Ray& ray, bool cull);
  /// By pixel of the view's lens, in rows from top to bottom and in the device's memory: the object at its
  /// centre, or kNone. Valid until the next call.
  View<const u32> id_layer(const RenderView& view, Accelerator& accelerator, const ObjectIds& ids);

 private:
  void reserve(const Device& device, std::size_t rays);

  Buffer<Ray> rays_;
  Buffer<Hit> hits_;
  Buffer<u32> instances_;
  Buffer<ObjectHit> described_;
  Buffer<u32> layer_;
};

}  // namespace lucida::kernels
