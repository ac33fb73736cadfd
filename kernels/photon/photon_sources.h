// The lights as sources of photons: a ray from one, and how densely photons follow a ray that the camera
// found.
#pragma once

#include "kernels/light/lights.h"
#include "kernels/photon/photon_aim.h"

namespace lucida::kernels {

/// The share of phase space, in area times solid angle, that one photon stands for. The smaller it is, the
/// better photons do. It grows if the first surface is rough, since shadow rays then help the camera.
struct Etendue {
  /// With a perfect mirror there.
  float sharp = 0;
  /// What each steradian of that surface's lobe adds; from a local light, at unit distance.
  float per_lobe = 0;
  bool distant = false;

  LUCIDA_HD float at(float distance, float lobe) const {
    return sharp + per_lobe * lobe * (distant ? 1 : sqr(distance));
  }
};

struct EmittedPhoton {
  Ray ray{};
  /// As if it were the only photon. Zero if there is none.
  vec3 flux{0};
  Etendue etendue;
  bool punctual = false;
  float range = kInfinity;
};

struct PhotonSources {
  const SceneView& scene;
  const LightsView& lights;
  const EnvironmentView& environment;
  const PhotonAim& aim;

  /// A distant light's ray starts beside its target. `within` picks the ray in the bin, `on` the point on the
  /// light, and `choice` the light in the source.
  LUCIDA_HD EmittedPhoton emit(u32 bin, vec2 within, vec2 on, float choice, float time) const {
    EmissionSite site{.source = aim.source_of(bin)};
    site.distant = site.source < aim.first_branch;
    EmittedPhoton photon;
    vec3 direction(0, 0, 1);
    float size = 0;
    if (site.source < aim.first_distant) {
      const auto [towards, seen] = environment.sample(on, choice);
      if (!(seen.pdf > 0)) return {};
      direction = -towards;
      size = 1 / seen.pdf;
      photon.flux = seen.radiance * size;
      aim.sample(bin, within, site, direction);
    } else if (site.distant) {
      const u32 step = aim.first_branch - aim.first_distant;
      const u32 first = site.source - aim.first_distant;
      const u32 count = ceil_div(static_cast<u32>(lights.distant.size) - first, step);
      const AnalyticLight& light =
          lights.distant[first + step * glm::min(static_cast<u32>(choice * count), count - 1)];
      direction = -light.towards_sun(on);
      size = light.size;
      photon.flux = light.intensity * static_cast<float>(count);
      photon.punctual = size == 0;
      aim.sample(bin, within, site, direction);
    } else {
      const LightChoice chosen =
          lights.tree.sample_branch(site.source - aim.first_branch, branches(), choice);
      if (!(chosen.probability > 0)) return {};
      if (chosen.light < lights.emitters.size) {
        const Emitter emitter = lights.emitters[chosen.light];
        const Surface surface = point_on(emitter, on, time);
        site.point = surface.position;
        aim.sample(bin, within, site, direction);
        site.point = surface.spawn_point(direction);
        size = projected_area(emitter.primitive, surface, direction);
        photon.flux = emitted_by(emitter, surface, direction);
      } else if (const AnalyticLight& light = lights.local[chosen.light - lights.emitters.size];
                 light.is_panel()) {
        site.point = light.panel_point(on);
        aim.sample(bin, within, site, direction);
        const float cosine = glm::max(dot(direction, light.direction), 0.0F);
        size = light.size * cosine;
        photon.flux = light.panel_radiance(cosine) * size;
      } else {
        place(site, light);
        aim.sample(bin, within, site, direction);
        photon.flux = light.intensity * spot_fade(light, direction);
        photon.punctual = true;
        photon.range = light.range;
      }
      size /= chosen.probability;
      photon.flux /= chosen.probability;
    }
    const float density = aim.density(site, direction);
    if (!(density > 0)) return {};
    photon.ray = {site.point, kInfinity, direction, time};
    photon.flux /= density;
    photon.etendue = {size / density, 1 / density, site.distant};
    return photon;
  }

  /// Of the photons that come from a light to `from`, where they meet a lobe of that many steradians.
  /// Infinite if none do.
  LUCIDA_HD float etendue(const LightSample& light, vec3 from, float lobe) const {
    EmissionSite site{.distant = light.kind != 2, .point = from};
    float size = light.size;
    if (light.kind == 1) {
      site.source = aim.first_distant + light.index % (aim.first_branch - aim.first_distant);
    } else if (light.kind == 2) {
      const LightChoice branch = lights.tree.branch_of(light.index, branches());
      if (!(branch.probability > 0)) return kInfinity;
      site.source = aim.first_branch + branch.light;
      site.point = from + light.distance * light.direction;
      if (light.index >= lights.emitters.size && !light.panel)
        place(site, lights.local[light.index - lights.emitters.size]);
      size /= branch.probability;
    }
    const float density = aim.density(site, -light.direction);
    return density > 0 ? Etendue{size, 1, site.distant}.at(light.distance, lobe) / density : kInfinity;
  }

 private:
  LUCIDA_HD u32 branches() const { return aim.sources - aim.first_branch; }

  static LUCIDA_HD void place(EmissionSite& site, const AnalyticLight& light) {
    site.point = light.position;
    if (light.kind != AnalyticLight::Kind::kSpot) return;
    site.axis = light.direction;
    site.cap = glm::max(1 - light.cos_outer, 1e-7F);
  }

  /// Evenly by area.
  LUCIDA_HD Surface point_on(Emitter emitter, vec2 u, float time) const {
    const vec2 corner = sample_triangle(u);
    Ray ray{vec3(0), kInfinity, sample_cap(u, 2), time};
    Hit hit{0, corner.x, corner.y, emitter.primitive};
    if ((emitter.primitive & kSphereBit) != 0) {
      const Sphere& sphere = scene.spheres[emitter.primitive ^ kSphereBit];
      ray.origin = sphere.centre_at(time);
      hit.t = sphere.radius;
    }
    return {scene, {hit, emitter.instance}, ray};
  }

  /// The radiant intensity of the whole emitter, if all of it were like this point.
  LUCIDA_HD vec3 emitted_by(Emitter emitter, const Surface& surface, vec3 direction) const {
    const Material& m = scene.materials[surface.material];
    const float cosine = dot(direction, surface.normal);
    const float area =
        surface.area * ((emitter.primitive & kSphereBit) == 0 ? fabsf(cosine) : glm::max(cosine, 0.0F));
    return surface.emission(scene, m, direction) * (surface.opacity(scene, m) * area);
  }
};

}  // namespace lucida::kernels
