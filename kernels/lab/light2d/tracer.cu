#include <algorithm>
#include <atomic>

#include "kernels/lab/grid.cuh"
#include "kernels/lab/light2d/tracer.h"

namespace lucida::light2d {
namespace {

/// A level runs only while the next holds less than a batch, and adds two batches to it at most.
constexpr std::size_t kBatchesPerQueue = 3;

template <class T>
LUCIDA_HD T atomic_add(T& total, T amount) {
#ifdef __CUDA_ARCH__
  using Native = std::conditional_t<std::is_integral_v<T>, unsigned long long, T>;
  return atomicAdd(reinterpret_cast<Native*>(&total), amount);
#else
  return std::atomic_ref(total).fetch_add(amount, std::memory_order_relaxed);
#endif
}

/// Claims one or two places in a row. The lanes of a warp make one claim together.
LUCIDA_HD u64 claim_places(u64& counter, bool two) {
#ifdef __CUDA_ARCH__
  const u32 lanes = __activemask();
  const u32 doubles = __ballot_sync(lanes, two);
  const u32 below = (1U << threadIdx.x % lab::kWarp) - 1;
  u64 first = 0;
  if ((lanes & below) == 0) first = atomic_add<u64>(counter, __popc(lanes) + __popc(doubles));
  return __shfl_sync(lanes, first, __ffs(lanes) - 1) + __popc(lanes & below) + __popc(doubles & below);
#else
  return atomic_add<u64>(counter, two ? 2 : 1);
#endif
}

/// Follows a batch of one level's rays, and queues their children for the next level.
struct TreeLevel {
  SceneView scene;
  Sampling sampling;
  /// Null for the first level, whose rays are made from these two on.
  const Ray* in;
  u32 first_pixel, first_sample;
  /// Null for the last level. Its first place goes with the counter's value `counted`.
  Ray* out;
  u64* counter;
  u64 counted;
  vec4* sum;

  LUCIDA_HD Ray ray_at(u32 i) const {
    if (in != nullptr) return in[i];
    const u32 pixels = sampling.size.x * sampling.size.y;
    return first_ray(sampling, (first_pixel + i) % pixels, first_sample + (first_pixel + i) / pixels);
  }

  LUCIDA_HD void operator()(std::size_t i) const {
    const Ray ray = ray_at(i);
    Step step = follow(scene, ray, out != nullptr);
    if (step.ends) {
      if (max_component(step.light) == 0) return;
      for (int c = 0; c < 3; ++c) atomic_add(sum[ray.pixel][c], step.light[c]);
      return;
    }
    const bool refracts = step.reflectance < 1;
    Ray* children = out + (claim_places(*counter, refracts) - counted);
    step.reflected.weight *= step.reflectance;
    children[0] = step.reflected;
    if (!refracts) return;
    step.refracted.weight *= 1 - step.reflectance;
    children[1] = step.refracted;
  }
};

/// All of a pixel's paths in one loop: a lane whose path ends starts its next, and the warp stays full.
struct RandomPaths {
  SceneView scene;
  Sampling sampling;
  u32 first_sample, end_sample;
  int depth;
  u64* rays;
  vec4* sum;

  LUCIDA_HD void operator()(std::size_t pixel) const {
    const u32 stream = hash32(~sampling.seed, pixel);
    vec3 light(0);
    u64 followed = 0;
    Ray ray{};
    int level = 0;
    for (u32 sample = first_sample; sample < end_sample; ++followed) {
      if (level == 0) ray = first_ray(sampling, pixel, sample);
      const Step step = follow(scene, ray, level < depth);
      if (step.ends) {
        light += step.light;
        level = 0;
        ++sample;
      } else {
        const float choice = unit_float(hash32(stream + level++, sample));
        ray = choice < step.reflectance ? step.reflected : step.refracted;
      }
    }
    sum[pixel] = vec4(light, 0);
    atomic_add(*rays, followed);
  }
};

struct FoldIntoMean {
  vec4* sum;
  vec4* mean;
  float before, added;

  LUCIDA_HD void operator()(std::size_t i) const {
    const vec3 old = before > 0 ? vec3(mean[i]) : vec3(0);
    mean[i] = vec4(old + (vec3(sum[i]) - added * old) / (before + added), 1);
    sum[i] = vec4(0);
  }
};

u64 pixel_count(const Settings& settings) { return u64(settings.sampling.size.x) * settings.sampling.size.y; }

u64 batches(const Settings& settings) { return kBatchesPerQueue * std::max(settings.depth, 1); }

u64 batch_size(const Settings& settings) {
  const u64 useful = std::clamp<u64>(4 * pixel_count(settings), 1U << 14, 1U << 24);
  return std::max<u64>(1, std::min(settings.queue_bytes / sizeof(Ray) / batches(settings), useful));
}

}  // namespace

double Tracer::bytes(const Settings& settings) {
  const u64 queued = settings.split == Split::kTree ? batches(settings) * batch_size(settings) : 0;
  return 2.0 * sizeof(vec4) * pixel_count(settings) + sizeof(Ray) * queued;
}

Tracer::Tracer(const Device& device) : device_(device), counter_(device, 1), counted_(device, 1) {
  counter_.zero();
  *counted_.data() = 0;
}

void Tracer::reset(const Scene& scene, const Settings& settings) {
  const u64 pixels = pixel_count(settings);
  if (pixels > 1U << 30) throw Error("light2d draws at most 2^30 pixels");
  scene_.upload(device_, scene);
  sum_.reserve(device_, pixels);
  mean_.reserve(device_, pixels);
  sum_.zero();
  mean_.zero();
  if (settings.split == Split::kTree) {
    batch_ = batch_size(settings);
    if (queues_.bytes() > settings.queue_bytes) queues_ = {};
    queues_.reserve(device_, batches(settings) * batch_);
  }
  settings_ = settings;
  pixels_ = pixels;
  samples_ = 0;
  rays_ = 0;
}

u64 Tracer::take_count() {
  const u64 before = *counted_.data();
  copy(device_, counted_.view(), counter_.view());
  device_.synchronize();
  return *counted_.data() - before;
}

// The recursion of the tree, turned into a queue for each level. Running the deepest full queue first bounds
// them all, and running only full ones keeps the launches large.
lab::Launched Tracer::trace_tree(u32 count) {
  const int depth = settings_.depth;
  const u64 paths = u64{count} * pixels_;
  std::vector<u64> waiting(depth + 1);
  waiting[0] = paths;
  const auto queue_end = [&](int level) {
    return queues_.data() + (level - 1) * kBatchesPerQueue * batch_ + waiting[level];
  };
  lab::Launched launched;
  while (true) {
    int level = depth;
    while (level >= 0 && waiting[level] < batch_) --level;
    if (level < 0) level = std::ranges::find_if(waiting, [](u64 rays) { return rays > 0; }) - waiting.begin();
    if (level > depth) return launched;

    const u64 started = paths - waiting[0];
    const u64 rays = std::min<u64>(waiting[level], batch_);
    waiting[level] -= rays;
    rays_ += rays;
    launched =
        lab::launch_each(device_, rays,
                         TreeLevel{scene_.view(), settings_.sampling, level > 0 ? queue_end(level) : nullptr,
                                   u32(started % pixels_), u32(samples_ + started / pixels_),
                                   level < depth ? queue_end(level + 1) : nullptr, counter_.data(),
                                   *counted_.data(), sum_.data()});
    if (level < depth) waiting[level + 1] += take_count();
  }
}

lab::Launched Tracer::trace_random(u32 count) {
  const RandomPaths paths{scene_.view(),   settings_.sampling, u32(samples_), samples_ + count,
                          settings_.depth, counter_.data(),    sum_.data()};
  const lab::Launched launched = lab::launch_each(device_, pixels_, paths);
  rays_ += take_count();
  return launched;
}

lab::Launched Tracer::add_samples(int count) {
  const lab::Launched launched = settings_.split == Split::kTree ? trace_tree(count) : trace_random(count);
  lab::launch_each(device_, pixels_, FoldIntoMean{sum_.data(), mean_.data(), float(samples_), float(count)});
  samples_ += count;
  device_.synchronize();
  return launched;
}

}  // namespace lucida::light2d
