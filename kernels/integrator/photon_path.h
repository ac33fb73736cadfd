// A photon's way from a light over glass and mirrors, a vertex at a time. merging.h says which ways count.
#pragma once

#include "kernels/geometry/face_filter.h"
#include "kernels/integrator/ground.h"
#include "kernels/integrator/media.h"
#include "kernels/integrator/merging.h"
#include "kernels/integrator/path_scattering.h"
#include "kernels/integrator/photon_run.h"
#include "kernels/integrator/soft_exit.h"

namespace lucida::kernels {

class PhotonPath {
 public:
  LUCIDA_HD const Ray& ray() const { return path_.ray; }

  /// Leaves a light as the run's photon `index`. False if there is no such photon.
  LUCIDA_HD bool start(const RenderView& view, const PhotonRun& run, u32 index) {
    path_ = {.sampler = {{SamplerKind::kSobol, run.seed}, 0, index}};
    const Sampler& sampler = path_.sampler;
    // Neighbours share a bin, and so a warp's rays keep together.
    const u32 bin =
        view.photon_aim.choose_bin((static_cast<float>(index) + run.offset) / static_cast<float>(run.total));
    const EmittedPhoton photon =
        photon_sources(view).emit(bin, sampler(Draw::kPixel), sampler(Draw::kLens),
                                  sampler(Draw::kLightPoint).x, view.lens.time(sampler));
    path_.ray = photon.ray;
    flux_ = photon.flux;
    etendue_ = photon.etendue;
    range_ = photon.range;
    punctual_ = photon.punctual;
    travelled_ = 0;
    events_ = 0;
    if (etendue_.distant) {
      const vec4 fog = view.settings.fog_sphere;
      const float back = glm::max(dot(ray().origin - view.scene.centre, ray().direction) + view.scene.radius,
                                  dot(ray().origin - vec3(fog), ray().direction) + fog.w);
      path_.ray.origin -= (back + 0.01F * view.scene.radius) * ray().direction;
    }
    return max_component(flux_) > 0 && is_finite(flux_);
  }

  /// `found` is what its ray hit. True if it has a next ray.
  LUCIDA_HD bool advance(const RenderView& view, const PhotonRun& run, const InstanceHit& found) {
    const SceneView& scene = view.scene;
    const Ground& ground = view.settings.ground;
    const float to_object = found.hit.primitive == kNone ? kInfinity : found.hit.t;
    const float to_ground = ground_distance(ground, ray());
    if (to_ground <= to_object) {
      if (events_ == 0) return false;
      fly(view, run, to_ground);
      if (to_ground == kInfinity) return false;
      const GroundPoint landing = ground_point(ground, ray(), to_ground);
      leave(view, run, landing.position, landing.normal, {}, vec3(1));
      return false;
    }
    if (to_object == kInfinity) return false;
    const Surface surface(scene, found, ray());
    // No ray from there could get down to the light.
    const Ray back{surface.position, kInfinity, -ray().direction, 0};
    if (ground_distance(ground, back) < (path_.bounce == 0 && etendue_.distant ? kInfinity : to_object))
      return false;
    const Material& m = scene.materials[surface.material];
    const float side = dot(ray().direction, surface.normal) > 0 ? -1 : 1;
    if (path_.bounce == 0 && !etendue_.distant && m.solid && side < 0) path_.enter({surface.material + 1});
    fly(view, run, to_object);

    const Crossing crossing =
        Crossing::of<true>(scene.materials, path_.interior(), surface.material, side > 0);
    if (crossing.hidden) {
      pass_through(path_, surface, crossing);
      focus(0);
    } else if (m.unlit || !scatter(view, run, surface, crossing, found.hit.primitive)) {
      return false;
    }
    const float survival = glm::min(2 * max_component(path_.throughput), 1.0F);
    const bool survives = path_.draw(Draw::kLightAndRoulette).y < survival;
    path_.throughput /= survival;
    return survives && events_ < view.settings.max_bounces &&
           ++path_.bounce < (1 << PhotonCell::kEventBits) - 1;
  }

 private:
  /// Counts a scattering event. The first settles the photon's etendue.
  LUCIDA_HD void focus(float lobe) {
    if (events_++ == 0) etendue_.sharp = etendue_.at(travelled_, lobe);
  }

  LUCIDA_HD bool scatter(const RenderView& view, const PhotonRun& run, const Surface& surface,
                         const Crossing& crossing, u32 primitive) {
    const Material& m = view.scene.materials[surface.material];
    const vec3 back = -ray().direction;
    const vec3 normal = dot(back, surface.normal) < 0 ? -surface.normal : surface.normal;
    const vec3 arriving = path_.throughput;
    const BsdfInputs inputs = meet_surface<true>(view.scene, path_, surface, crossing);
    const Bsdf<true> bsdf(inputs, back, view.scene.tables, view.settings.multiscatter);
    const Lobe lobe = Lobe::of(inputs);
    const SurfaceSite site{view.scene,      surface,         normal, path_.interior(),
                           crossing.beyond, inputs.opaque(), lobe};
    if (events_ > 0 && (bsdf.spreads() || (m.solid && max_component(m.medium.scattering) > 0))) {
      const vec3 dispersed = path_.throughput;
      path_.throughput = arriving;
      leave(view, run, site.position(), normal, lobe, vec3(1));
      path_.throughput = dispersed;
    }

    ScatterSample next = bsdf.propose(path_.draw(Draw::kDirection), path_.draw(Draw::kLobe));
    const bool sharp = next.pdf == kDeltaPdf;
    if (!sharp) {
      if (next.pdf != kProposedPdf || !lobe.mirror_like()) return false;
      const Scattering scattering = bsdf.evaluate(next.direction);
      if (!(scattering.pdf > 0)) return false;
      next.weight = scattering.value / scattering.pdf;
    }
    // Shading normals are not reciprocal (Veach 1996). The limit keeps grazing photons from sparkling.
    constexpr float kMostGain = 4;
    next.weight *= glm::min(fabsf(dot(back, inputs.normal) * dot(next.direction, normal)) /
                                (fabsf(dot(back, normal) * dot(next.direction, inputs.normal)) + 1e-12F),
                            kMostGain);
    // The shadow rays of such a light come this way too.
    const bool unbent = events_ == 0 && punctual_ && sharp && !m.solid && (primitive & kSphereBit) == 0 &&
                        site.crosses(next.direction);
    if (!unbent) focus(sharp ? 0 : lobe.steradians);
    extend_path(path_, site, next, {});
    return true;
  }

  /// Goes that far along its ray. What a medium scatters on the way is left there.
  LUCIDA_HD void fly(const RenderView& view, const PhotonRun& run, float distance) {
    constexpr int kStops = 4;
    const u32 solid = path_.history.inside;
    if (const Medium& medium = medium_at(view, solid); !medium.is_vacuum()) {
      const vec2 span = medium_span(view, ray(), solid, distance);
      const vec3 extinction = medium.absorption + medium.scattering;
      // The stops follow the colour that gets furthest.
      const float depth =
          glm::max(glm::min(extinction.x, glm::min(extinction.y, extinction.z)) * (span.y - span.x), 1e-2F);
      const float stopped = 1 - expf(-depth);
      const bool scatters = events_ > 0 && max_component(medium.scattering) > 0 && span.y > span.x;
      const float u = path_.draw(Draw::kDistance).x;
#pragma unroll 1
      for (int stop = 0; scatters && stop < kStops; ++stop) {
        const float left = 1 - stopped * (static_cast<float>(stop) + u) / kStops;
        if (!(left > 0)) break;
        const float stretch = (span.y - span.x) / depth;
        const float way = -logf(left) * stretch;
        const vec3 p = ray().origin + (span.x + way) * ray().direction;
        if (is_dense(view, solid, p)) continue;
        leave(view, run, p, vec3(0), Lobe::of_medium(),
              transmittance(medium, way) * (stretch * stopped / (left * kStops)), span.x + way);
      }
      path_.throughput *= transmittance(medium, span.y - span.x);
    }
    travelled_ += distance;
  }

  /// Leaves `share` of the photon at a point that is `beyond` what it has travelled. In a medium that is a
  /// length.
  LUCIDA_HD void leave(const RenderView& view, const PhotonRun& run, vec3 p, vec3 normal, Lobe lobe,
                       vec3 share, float beyond = 0) const {
    const PhotonGrid& grid = view.photons.grid;
    share *= (1 - camera_share(view, gathering_etendue(grid, p, normal, lobe), etendue_.sharp)) *
             range_fade(travelled_ + beyond, range_);
    vec3 flux = flux_ * path_.throughput * share;
    if (!(max_component(flux) > 0) || !is_finite(flux)) return;
    const PhotonVoxel voxel = grid.voxel(p, normal);
    const u32 index = path_.sampler.sample();
    if (run.scores != nullptr)
      return run.scores[index].add(trial_score(view, p, normal, average(flux), voxel));
    if (normal == vec3(0)) flux /= sqrtf(voxel.area);
    view.photons.deposit(voxel, flux / static_cast<float>(run.total), -ray().direction, events_,
                         unit_float(hash32(index + run.seed, voxel.key)));
  }

  LUCIDA_HD PhotonScore trial_score(const RenderView& view, vec3 p, vec3 normal, float flux,
                                    const PhotonVoxel& voxel) const {
    // Water and glass bring in what lies just out of view. The rest shows in mirrors, and as indirect light.
    constexpr float kUnseen = 0.05F;
    const bool medium = normal == vec3(0);
    const float scattered = medium ? average(medium_at(view, path_.history.inside).scattering) / 4 : 1;
    const float seen = glm::clamp(2.2F - view.lens.eccentricity(p), kUnseen, 1.0F);
    const float shown = flux * scattered * seen / sqr(view.photons.grid.width(p, {0, 1, 0}));
    return {.shown = shown,
            .radiance = average(flux_ * path_.throughput) / etendue_.sharp * seen,
            .flux = medium ? flux / sqrtf(voxel.area) : flux,
            .deposits = 1,
            .in_view = seen == 1};
  }

  /// Its throughput starts at 1.
  PathState path_;
  /// As it left the light, if it were the only photon.
  vec3 flux_{0};
  Etendue etendue_;
  float range_ = kInfinity;
  float travelled_ = 0;
  /// Until there is one, next-event estimation finds its light.
  int events_ = 0;
  bool punctual_ = false;
};

}  // namespace lucida::kernels
