// Sorts hits by the code that shading them will run, so that a warp's lanes keep together, and only the hits
// that need Features::kAll pay for it.
#pragma once

#include "kernels/integrator/ground.h"
#include "kernels/integrator/light_hits.h"

namespace lucida::kernels {

/// A key is the first of a ShadingClass, with these two bits.
constexpr u32 kShadingKeys = 32;
constexpr u32 kSmoothKey = 1;
constexpr u32 kTexturedKey = 2;

LUCIDA_HD constexpr u32 first_key(ShadingClass kind) { return 4 * static_cast<u32>(kind); }

/// Keys below this need no more than Features::kBasic.
constexpr u32 kFirstFullKey = first_key(ShadingClass::kLayered);

inline u8 material_key(const Material& m) {
  return first_key(shading_class(m)) + (m.map_mask != 0 ? kTexturedKey : 0);
}

/// `inside` is as in PathHistory. It and `ray` are read only if the view has Features::kAll.
LUCIDA_HD u32 shading_key(const RenderView& view, const Ray& ray, const InstanceHit& found, u32 inside) {
  const SceneView& scene = view.scene;
  const u32 primitive = found.hit.primitive;
  if (view.features == Features::kAll) {
    if (inside != 0 && view.material_keys[inside - 1] >= kFirstFullKey)
      return first_key(ShadingClass::kMedium);
    const float distance = primitive == kNone ? kInfinity : found.hit.t;
    if (ground_distance(view.settings.ground, ray) < distance ||
        meets_analytic_light(view.lights, ray, distance))
      return first_key(ShadingClass::kGround);
  }
  if (primitive == kNone) return first_key(ShadingClass::kMiss);
  if ((primitive & kSphereBit) != 0) return view.material_keys[scene.spheres[primitive ^ kSphereBit].tag];
  const u32 tag = scene.faces[primitive].tag;
  const u32 material =
      found.instance == kNone ? tag & kMaterialBits : scene.instance_materials[found.instance];
  return view.material_keys[material] + ((tag & kSmoothFace) != 0 ? kSmoothKey : 0);
}

}  // namespace lucida::kernels
