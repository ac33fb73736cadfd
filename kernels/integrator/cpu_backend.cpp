#include <array>
#include <mutex>

#include "kernels/exec/parallel.h"
#include "kernels/integrator/backend.h"
#include "kernels/integrator/integrator.h"
#include "kernels/integrator/prefetch.h"

namespace lucida {
namespace {

/// One core's paths. They take each step together, so that their waits for memory overlap.
template <Features kFeatures>
class PathGroup {
 public:
  PathGroup(const RenderView& view, const Accelerator& accelerator, const Batch& batch, const Film& film)
      : view_(view),
        accelerator_(accelerator),
        batch_(batch),
        film_(film),
        camera_{view.camera_flags, view.scene},
        bounce_{view.bounce_flags, view.scene},
        shadow_{view.shadow_flags, view.scene} {}

  /// Takes the batch's paths from `first` to `end`, which are whole pixels.
  BatchReport render(u32 first, u32 end) {
    PixelSum sum;
    for (; first < end; first += kPaths) {
      start(first, std::min(end, first + kPaths));
      for (int bounce = 0; !live_.empty(); ++bounce) {
        trace(bounce);
        shade(bounce);
        trace_shadows();
      }
      for (const Member& member : members_) finish(member, sum);
    }
    return report_;
  }

 private:
  static constexpr u32 kPaths = 64;

  struct Member {
    u32 pixel;
    u32 sample;
    u32 trail;
    Sampler sampler;
    Path path;

    StepResult step;
    vec3 radiance{0};
    float alpha = 0;
    Aovs guide;
  };

  void start(u32 first, u32 end) {
    members_.clear();
    for (u32 path = first; path < end; ++path) {
      const u32 pixel = batch_.pixel(path);
      const u32 sample = batch_.sample(path);
      const Sampler sampler(view_.settings.sampling(), pixel, sample);
      members_.push_back(
          {pixel, sample, batch_.trails.trail(pixel, sample), sampler, {view_.lens.ray(pixel, sampler)}});
    }
    for (Member& member : members_) live_.push_back(&member);
  }

  void trace(int bounce) {
    prefetches_.clear();
    rays_.clear();
    for (const Member* member : live_) rays_.push_back(member->path.ray);
    QueueLength length{static_cast<u32>(rays_.size()), 0};
    std::array<Hit, kPaths> hits;
    std::array<u32, kPaths> instances;
    accelerator_.trace_closest({}, {rays_.data(), &length}, bounce == 0 ? camera_ : bounce_,
                               {hits.data(), instances.data()}, RayOrder::kScattered);
    for (u32 i = 0; i < length.count; ++i) found_[i] = {hits[i], instances[i]};
    for (std::size_t i = 0; i < live_.size(); ++i) prefetches_.emplace_back(view_, found_[i]).face();
    report_.rays += live_.size();
    for (const HitPrefetch& prefetch : prefetches_) prefetch.corners();
    if constexpr (kFeatures == Features::kClay) return;
    for (std::size_t i = 0; i < live_.size(); ++i) prefetches_[i].textures(live_[i]->path.ray);
  }

  [[gnu::flatten]] void shade(int bounce) {
    for (std::size_t i = 0; i < live_.size(); ++i) {
      if (i + 1 < live_.size()) prefetches_[i + 1].cell();
      Member& member = *live_[i];
      TrailStep* trail =
          batch_.trails.begin_step(member.trail, bounce, member.path.throughput, member.radiance);
      member.step = PathStep<kFeatures>(view_, member.sampler, bounce, member.path,
                                        film_.guides != nullptr ? &member.guide : nullptr, trail)
                        .take(found_[i]);
      member.radiance += member.step.emitted;
      if (bounce == 0) member.alpha = member.step.alpha;
    }
  }

  void trace_shadows() {
    rays_.clear();
    std::array<PathColor, kPaths> lights;
    std::array<PathRadiance, kPaths> sums;
    for (u32 i = 0; i < live_.size(); ++i) {
      sums[i] = {live_[i]->radiance, 0};
      if (!live_[i]->step.casts_shadow()) continue;
      lights[rays_.size()] = {live_[i]->step.unshadowed, i};
      rays_.push_back(live_[i]->step.shadow_ray);
    }
    QueueLength length{static_cast<u32>(rays_.size()), 0};
    accelerator_.trace_shadows({}, {rays_.data(), &length}, shadow_, {lights.data(), sums.data()});
    report_.rays += rays_.size();
    for (u32 i = 0; i < live_.size(); ++i) live_[i]->radiance = sums[i].color;
    std::erase_if(live_, [](const Member* member) { return !member->step.continues; });
  }

  void finish(const Member& member, PixelSum& sum) {
    batch_.trails.end(member.trail, member.radiance);
    const vec4 sample(member.radiance, member.alpha);
    film_.guides != nullptr ? sum.add(sample, member.guide) : sum.add(sample);
    if (member.sample + 1 < batch_.first_sample + batch_.samples) return;
    sum.merge_into(film_, batch_, member.pixel);
    report_.nonfinite_samples += std::exchange(sum, {}).dropped();
  }

  const RenderView& view_;
  const Accelerator& accelerator_;
  const Batch& batch_;
  const Film& film_;
  FaceFilter camera_;
  FaceFilter bounce_;
  FaceFilter shadow_;
  std::vector<Member> members_;
  std::vector<Member*> live_;
  std::vector<Ray> rays_;
  /// One for each of `live_`.
  std::array<InstanceHit, kPaths> found_{};
  std::vector<HitPrefetch> prefetches_;
  BatchReport report_;
};

template <Features kFeatures>
BatchReport render_groups(const RenderView& view, const Accelerator& accelerator, const Batch& batch,
                          const Film& film) {
  std::mutex mutex;
  BatchReport total;
  parallel_ranges(batch.pixels, [&](u32 begin, u32 end) {
    const BatchReport report = PathGroup<kFeatures>(view, accelerator, batch, film)
                                   .render(begin * batch.samples, end * batch.samples);
    const std::scoped_lock lock(mutex);
    total += report;
  });
  return total;
}

class CpuBackend final : public Backend {
 public:
  BatchReport render(const RenderView& view, const Accelerator& accelerator, const Batch& batch,
                     const Film& film) override {
    const auto render = view.features == Features::kClay    ? render_groups<Features::kClay>
                        : view.features == Features::kBasic ? render_groups<Features::kBasic>
                                                            : render_groups<Features::kAll>;
    return render(view, accelerator, batch, film);
  }
};

}  // namespace

std::unique_ptr<Backend> make_cpu_backend() { return std::make_unique<CpuBackend>(); }

}  // namespace lucida
