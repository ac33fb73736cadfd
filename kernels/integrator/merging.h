// How camera paths and photons share the caustics (Georgiev and others 2012, Hachisuka and others 2012).
//
// A photon goes from a light over mirror-like surfaces only, and is left on each other one that it meets. A
// camera path gathers photons at each of those, which is then its anchor. If it goes on from there over
// mirror-like surfaces to a light, it has found what a photon could have, and the two are weighted by how
// densely each covers such paths. Mirrors and glass conserve etendue, so that needs only the path's two ends.
#pragma once

#include "kernels/integrator/path_state.h"
#include "kernels/integrator/render_view.h"
#include "kernels/material/bsdf.h"
#include "kernels/photon/photon_sources.h"

namespace lucida::kernels {

/// About the solid angle over which a scattering event spreads light, mirror directions aside. It is the same
/// from all sides, since photons and camera paths must agree on it.
struct Lobe {
  float steradians = kPi;

  static LUCIDA_HD Lobe of_medium() { return {4 * kPi}; }

  static LUCIDA_HD Lobe of(const BsdfInputs& in) {
    constexpr float kRoughest = 0.4F;
    const float roughness = glm::max(in.roughness, in.clearcoat > 0 ? in.clearcoat_roughness : 0);
    const bool matte = (1 - in.metallic) * (1 - in.transmission) > 0.25F || max_component(in.sheen_color) > 0;
    if (matte || roughness > kRoughest || Ggx::with_roughness(roughness).smooth()) return {};
    // Refraction turns a ray less than reflection does.
    return {(in.solid ? kPi : 8 * kPi) * sqr(sqr(roughness))};
  }

  /// Photons go on from it.
  LUCIDA_HD bool mirror_like() const { return steradians > 0 && steradians < 0.25F; }
};

/// The etendue within which a camera path gathers photons at a point.
LUCIDA_HD float gathering_etendue(const PhotonGrid& grid, vec3 p, vec3 normal, Lobe lobe) {
  return sqr(grid.width(p, normal)) * lobe.steradians;
}

/// Photons have the rest. They have nothing where they are the sparser, so large lights keep their unbiased
/// caustics.
LUCIDA_HD float camera_share(const RenderView& view, float gathering, float photon_etendue) {
  const float sparseness = photon_etendue / (view.photons_per_sample * gathering);
  return sparseness < 1 ? sqr(sparseness) : 1;
}

LUCIDA_HD PhotonSources photon_sources(const RenderView& view) {
  return {view.scene, view.lights, view.environment, view.photon_aim};
}

/// The weight of a light that an anchored path reaches from a mirror-like surface at `from`.
LUCIDA_HD float camera_share(const RenderView& view, const PathState& path, const LightSample& light,
                             vec3 from, float lobe) {
  return camera_share(view, path.optics.anchor, photon_sources(view).etendue(light, from, lobe));
}

/// Where a path looks for photons. In a frame that is somewhere around p: a voxel's noise then becomes each
/// pixel's own, which the denoiser removes, and not a block that it keeps.
LUCIDA_HD vec3 gathering_point(const RenderView& view, const PathState& path, vec3 p, vec3 normal) {
  constexpr float kVoxels = 1.2F;
  if (!view.settings.frame) return p;
  const vec2 offset =
      kVoxels * view.photons.grid.width(p, normal) * sample_disk(path.sampler(Draw::kPixel, path.bounce + 1));
  return p + Frame::around(normal == vec3(0) ? path.ray.direction : normal).to_world({offset, 0});
}

/// The light that the photons at a site give along the path, for a throughput of 1.
template <class Scatterer, class Site>
LUCIDA_HD vec3 gather_photons(const RenderView& view, const PathState& path, const Scatterer& scatterer,
                              const Site& site) {
  // At a grazing angle a shading normal would make much of a photon.
  constexpr float kLeastCosine = 0.02F;
  const vec3 p = gathering_point(view, path, site.position(), site.normal);
  vec3 sum(0);
#pragma unroll 1
  for (int side = 0; side < (site.opaque ? 1 : 2); ++side) {
    const vec3 normal = side == 0 ? site.normal : -site.normal;
    const GatheredPhotons photons = view.photons.gather(p, normal);
    if (photons.events == 0 || path.bounce + photons.events >= view.settings.max_bounces) continue;
    const float cosine = normal == vec3(0) ? 1 : dot(photons.direction, normal);
    if (cosine <= 0) continue;
    sum += photons.flux * scatterer.evaluate(photons.direction).value *
           (radiance_scale(view.scene, site.interior(normal).solid) / glm::max(cosine, kLeastCosine));
  }
  return sum;
}

}  // namespace lucida::kernels
