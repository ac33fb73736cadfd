#include <atomic>

#include "kernels/exec/parallel.h"
#include "kernels/render/backend.h"
#include "kernels/render/integrator.h"

namespace lucida {
namespace {

EmbreeScene::Filter embree_filter(const FaceFilter& filter) {
  return {filter.flags, &filter, [](const void* context, const Ray& ray, const PlacedHit& candidate) {
            return static_cast<const FaceFilter*>(context)->accept(ray, candidate);
          }};
}

template <Features kFeatures>
class PathLoop {
 public:
  PathLoop(const RenderView& view, const EmbreeScene& embree)
      : view_(view),
        embree_(embree),
        camera_{view.camera_flags, view.scene},
        bounce_{view.bounce_flags, view.scene},
        shadow_{view.shadow_flags, view.scene} {}

  BatchReport render(const Batch& batch, const Film& film) const {
    std::atomic<u64> all_rays = 0;
    std::atomic<u64> dropped = 0;
    parallel_ranges(batch.pixels, [&](std::size_t begin, std::size_t end) {
      u64 rays = 0;
      for (u32 n = begin; n < end; ++n) {
        const u32 pixel = batch.nth_pixel(n);
        PixelSum sum;
        for (u32 i = 0; i < batch.samples; ++i) {
          Guide guide;
          const vec4 sample =
              follow(pixel, batch.first_sample + i, film.guides != nullptr ? &guide : nullptr, rays);
          film.guides != nullptr ? sum.add(sample, guide) : sum.add(sample);
        }
        sum.merge_into(film, batch, pixel);
        if (sum.dropped() > 0) dropped += sum.dropped();
      }
      all_rays += rays;
    });
    return {all_rays, dropped};
  }

 private:
  [[gnu::flatten]] vec4 follow(u32 pixel, u32 sample, Guide* guide, u64& rays) const {
    const Sampler sampler(view_.settings, pixel, sample);
    Path path{view_.lens.ray(pixel, sampler)};
    vec3 radiance(0);
    float alpha = 0;
    for (int bounce = 0;; ++bounce) {
      const PlacedHit found = embree_.closest_hit(path.ray, embree_filter(bounce == 0 ? camera_ : bounce_));

      const StepResult step = PathStep<kFeatures>(view_, sampler, bounce, path, guide).take(found);
      if (bounce == 0) alpha = step.alpha;
      radiance += step.emitted;
      rays += step.casts_shadow() ? 2 : 1;
      if (step.casts_shadow() && !embree_.any_hit(step.shadow_ray, embree_filter(shadow_))) {
        radiance += step.unshadowed;
      }
      if (!step.continues) return {radiance, alpha};
    }
  }

  const RenderView& view_;
  const EmbreeScene& embree_;
  FaceFilter camera_;
  FaceFilter bounce_;
  FaceFilter shadow_;
};

class CpuBackend final : public Backend {
 public:
  BatchReport render(const RenderView& view, const Accelerator& accelerator, const Batch& batch,
                     const Film& film) override {
    const EmbreeScene& embree = accelerator.embree();
    if (view.features == Features::kClay) return PathLoop<Features::kClay>(view, embree).render(batch, film);
    if (view.features == Features::kBasic)
      return PathLoop<Features::kBasic>(view, embree).render(batch, film);
    return PathLoop<Features::kAll>(view, embree).render(batch, film);
  }
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend() { return std::make_unique<CpuBackend>(); }

}  // namespace lucida
