#include <algorithm>

#include "kernels/lab/light2d/splitting.cuh"
#include "kernels/lab/light2d/tracer.h"

namespace lucida::lab::light2d {
namespace {

/// A level runs only while the next holds less than a batch, and adds two batches to it at most.
constexpr std::size_t kBatchesPerQueue = 3;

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

u64 batches(const Settings& settings) { return kBatchesPerQueue * std::max(settings.depth, 1); }

u64 batch_size(const Settings& settings) {
  const u64 useful = std::clamp<u64>(4 * pixel_count(settings.sampling.size), 1U << 14, 1U << 24);
  return std::max<u64>(1, std::min(settings.queue_bytes / sizeof(Ray) / batches(settings), useful));
}

}  // namespace

double Tracer::bytes(const Settings& settings) {
  const u64 queued = settings.split == Split::kLevels ? batches(settings) * batch_size(settings) : 0;
  return 2.0 * sizeof(vec4) * pixel_count(settings.sampling.size) + sizeof(Ray) * queued;
}

Tracer::Tracer(const Device& device) : device_(device), counter_(device, 1), counted_(device, 1) {
  counter_.zero();
  *counted_.data() = 0;
}

void Tracer::reset(const Scene& scene, const Settings& settings) {
  const u64 pixels = pixel_count(settings.sampling.size);
  if (pixels > 1U << 30) throw Error("light2d draws at most 2^30 pixels");
  if (settings.depth > kDeepest) throw Error("light2d follows at most 16 reflections and refractions");
  scene_.upload(device_, scene);
  sum_.reserve(device_, pixels);
  mean_.reserve(device_, pixels);
  sum_.zero();
  mean_.zero();
  if (settings.split == Split::kLevels) {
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
lab::Launched Tracer::trace_levels(const Job& job) {
  const int depth = settings_.depth;
  const u64 paths = u64{job.samples} * pixels_;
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
    const OneLevel step{job,
                        level > 0 ? queue_end(level) : nullptr,
                        u32(started % pixels_),
                        u32(samples_ + started / pixels_),
                        level < depth ? queue_end(level + 1) : nullptr,
                        *counted_.data()};
    launched = lab::launch_each(device_, rays, step);
    if (level < depth) waiting[level + 1] += take_count();
  }
}

lab::Launched Tracer::trace_in_one_launch(const Job& job) {
  lab::Launched launched;
  if (settings_.split == Split::kRandom) {
    launched = lab::launch_each(device_, pixels_, RandomPaths{job});
  } else if (device_.is_cuda()) {
    const lab::Grid grid{ceil_div(pixels_, kWarp), kWarp, warp_queue_size(job.depth) * sizeof(Ray)};
    launched = lab::launch_kernel(device_, tree_on_chip, grid, job);
  } else {
    parallel_for(pixels_, [&job](u32 pixel) { tree_on_cpu(job, pixel); });
  }
  rays_ += take_count();
  return launched;
}

lab::Launched Tracer::add_samples(int count) {
  const Job job{scene_.view(), settings_.sampling, pixels_,     u32(samples_),
                u32(count),    settings_.depth,    sum_.data(), counter_.data()};
  const lab::Launched launched =
      settings_.split == Split::kLevels ? trace_levels(job) : trace_in_one_launch(job);
  lab::launch_each(device_, pixels_, FoldIntoMean{sum_.data(), mean_.data(), float(samples_), float(count)});
  samples_ += count;
  device_.synchronize();
  return launched;
}

}  // namespace lucida::lab::light2d
