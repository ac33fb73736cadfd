#include <algorithm>

#include "kernels/exec/launch.cuh"
#include "kernels/film/film.h"
#include "kernels/integrator/ground.h"
#include "kernels/integrator/matte_pass.h"

namespace lucida::kernels {
namespace {

/// Pixels at a time, so that their tallies take little memory.
constexpr std::size_t kMatteRun = 1 << 19;
/// The ids that a pixel can count. Later ones are left out: they are unlikely to be among the largest.
constexpr int kTallies = 16;
/// Z is that of the first surface that hides at least this much.
constexpr float kMostlyOpaque = 0.5F;

/// A run's counts of samples by id. Most pixels use only their first tally, so those lie together.
struct Tallies {
  MatteRank* all;
  std::size_t pixels;

  LUCIDA_HD MatteRank& at(int kind, int tally, std::size_t pixel) const {
    return all[(kind * kTallies + tally) * pixels + pixel];
  }
};

/// What a ray ends on unless it meets an object first: the ground or a panel light, which are not in the BVH.
struct Backstop {
  /// 0 for nothing.
  MatteIds ids;
  float coverage;
};

struct FirstHits {
  Ray* rays;
  Backstop* backstops;
  Hit* hits;
  u32* instances;
};

struct AimCameraRays {
  Lens lens;
  Ground ground;
  MatteIds ground_ids;
  View<const AnalyticLight> panels;
  const MatteIds* panel_ids;
  SamplerSettings sampling;
  u32 first_pixel;
  /// kNone aims at the pixels' centres.
  u32 sample;
  FirstHits first;

  LUCIDA_HD void operator()(std::size_t i) const {
    const u32 pixel = first_pixel + i;
    Ray ray = sample == kNone ? lens.pinhole_ray(vec2(pixel_position(pixel, lens.size())) + 0.5F)
                              : lens.ray(pixel, Sampler(sampling, pixel, sample));
    float nearest = ground_distance(ground, ray);
    Backstop backstop{};
    if (is_finite(nearest) && ground.mode != Ground::Mode::kShadows)
      backstop = {ground_ids, ground_coverage(ground, ray.origin + nearest * ray.direction)};
    for (std::size_t n = 0; n < panels.size; ++n) {
      const float distance = panels[n].seen_by_camera ? panels[n].panel_distance(ray) : kInfinity;
      if (!(distance < nearest)) continue;
      nearest = distance;
      backstop = {panel_ids[n], 1};
    }
    ray.t_max = nearest;
    first.rays[i] = ray;
    first.backstops[i] = backstop;
  }
};

struct MeasureZ {
  FirstHits first;
  vec3 forward;
  float* z;

  LUCIDA_HD void operator()(std::size_t i) const {
    const Ray& ray = first.rays[i];
    const float distance = first.hits[i].primitive == kNone ? ray.t_max : first.hits[i].t;
    z[i] = is_finite(distance) ? distance * dot(ray.direction, forward) : kBackgroundZ;
  }
};

struct CountIds {
  FirstHits first;
  ObjectIds ids;
  const MatteIds* objects;
  Tallies tallies;

  LUCIDA_HD void operator()(std::size_t i) const {
    const u32 object = ids.of({first.hits[i], first.instances[i]});
    const auto [met, coverage] = object == kNone ? first.backstops[i] : Backstop{objects[object], 1};
    for (int kind = 0; kind < kMatteKinds; ++kind) {
      for (int n = 0; n < kTallies && met[kind] != 0; ++n) {
        MatteRank& tally = tallies.at(kind, n, i);
        if (tally.id != met[kind] && tally.id != 0) continue;
        tally = {met[kind], tally.coverage + coverage};
        break;
      }
    }
  }
};

struct RankIds {
  Tallies tallies;
  int kind;
  float samples;
  PixelMatte* mattes;

  LUCIDA_HD void operator()(std::size_t i) const {
    PixelMatte matte{};
    for (int n = 0; n < kTallies; ++n) {
      const MatteRank tally = tallies.at(kind, n, i);
      if (tally.id == 0) break;
      insert_rank(matte, {tally.id, tally.coverage / samples});
    }
    mattes[i] = matte;
  }
};

}  // namespace

IdMattes trace_mattes(const MatteRequest& request) {
  const MatteScene opening = request.scene_for(kNone);
  const Device device = opening.accelerator->device();
  const ivec2 size = opening.view.lens.size();
  const std::size_t pixels = pixel_count(size);
  const std::size_t run = std::min(pixels, kMatteRun);
  const Buffer<MatteIds> objects(device, request.objects);
  const Buffer<MatteIds> panels(device, request.panels);
  const Buffer<Ray> rays(device, run);
  const Buffer<Backstop> backstops(device, run);
  const Buffer<Hit> hits(device, run);
  const Buffer<u32> instances(device, run);
  const Buffer<float> z(device, run);
  const Buffer<PixelMatte> ranked(device, run);
  Buffer<MatteRank> counts(device, run * kMatteKinds * kTallies);
  const FirstHits first{rays.data(), backstops.data(), hits.data(), instances.data()};
  const Tallies tallies{counts.data(), run};

  IdMattes result(pixels);
  for (u32 start = 0; start < pixels; start += kMatteRun) {
    const std::size_t count = std::min(pixels - start, kMatteRun);
    const auto trace = [&](u32 sample) {
      const MatteScene now = request.scene_for(sample);
      const RenderView& view = now.view;
      launch(device, count,
             AimCameraRays{view.lens,
                           view.settings.ground,
                           request.ground,
                           {view.lights.local.data, view.lights.panels},
                           panels.data(),
                           view.settings.sampling(),
                           start,
                           sample,
                           first});
      now.accelerator->closest_hits({rays.data(), count}, hits.view(), instances.view(), RayOrder::kCoherent,
                                    {view.camera_flags, view.scene, sample == kNone ? kMostlyOpaque : 0});
      return now.ids;
    };
    const auto keep = [&](const auto& from, auto& to) {
      const auto values = from.download();
      for (u32 i = 0; i < count; ++i) to[film_index(start + i, size)] = values[i];
    };

    trace(kNone);
    launch(device, count, MeasureZ{first, request.forward, z.data()});
    keep(z, result.z);
    counts.zero();
    for (u32 sample = 0; sample < request.samples; ++sample) {
      const ObjectIds ids = trace(sample);
      launch(device, count, CountIds{first, ids, objects.data(), tallies});
    }
    for (int kind = 0; kind < kMatteKinds; ++kind) {
      launch(device, count, RankIds{tallies, kind, static_cast<float>(request.samples), ranked.data()});
      keep(ranked, result.kinds[kind]);
    }
  }
  return result;
}

}  // namespace lucida::kernels
