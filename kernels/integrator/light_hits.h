// Panels and the discs of suns, which are not in the BVH: every ray is tested against them.
#pragma once

#include "kernels/integrator/render_view.h"

namespace lucida::kernels {

/// The ray, which ends at `distance`, may gain light from one.
LUCIDA_HD bool meets_analytic_light(const LightsView& lights, const Ray& ray, float distance) {
  bool meets = false;
#pragma unroll 1
  for (u32 i = 0; i < lights.panels; ++i) meets |= lights.local[i].panel_distance(ray) < distance;
#pragma unroll 1
  for (u32 i = 0; i < lights.sun_discs && distance == kInfinity; ++i)
    meets |= lights.distant[i].sun_covers(ray.direction);
  return meets;
}

struct SeenPanel {
  float distance = kInfinity;
  vec3 radiance{0};
};

/// The nearest that a camera ray shows. To that ray alone it is opaque.
LUCIDA_HD SeenPanel seen_panel(const LightsView& lights, const Ray& ray) {
  SeenPanel nearest;
#pragma unroll 1
  for (u32 i = 0; i < lights.panels; ++i) {
    const AnalyticLight& panel = lights.local[i];
    const float t = panel.seen_by_camera ? panel.panel_distance(ray) : kInfinity;
    if (t < nearest.distance) nearest = {t, panel.panel_radiance(-dot(ray.direction, panel.direction))};
  }
  return nearest;
}

}  // namespace lucida::kernels
