// The kernels of the 2D tracer: three ways to deal with a ray that splits in two.
#pragma once

#include "kernels/lab/grid.cuh"
#include "kernels/lab/light2d/job.h"

namespace lucida::lab::light2d {

using lab::kWarp;

/// Claims one or two places in a row. The lanes of a warp make one claim together.
LUCIDA_HD u64 claim_places(u64& counter, u32 count) {
#ifdef __CUDA_ARCH__
  const u32 lanes = __activemask();
  const u32 twos = __ballot_sync(lanes, count == 2);
  const u32 below = (1U << threadIdx.x % kWarp) - 1;
  u64 first = 0;
  if ((lanes & below) == 0) first = atomic_add(counter, __popc(lanes) + __popc(twos));
  return __shfl_sync(lanes, first, __ffs(lanes) - 1) + __popc(lanes & below) + __popc(twos & below);
#else
  return atomic_add(counter, count);
#endif
}

/// Follows a batch of one level's rays, and queues their children for the next level.
struct OneLevel {
  Job job;
  /// Null for the first level, whose rays are made from these two on.
  const Ray* in;
  u32 pixel, sample;
  /// Its first place goes with the counter's value `counted`.
  Ray* out;
  u64 counted;

  LUCIDA_HD void operator()(u32 i) const {
    const Ray ray =
        in != nullptr ? in[i]
                      : first_ray(job.sampling, (pixel + i) % job.pixels, sample + (pixel + i) / job.pixels);
    const Step step = follow(job.scene, ray, job.depth);
    if (step.ends) return add_light(job.sum[ray.pixel], step.light);
    store_children(step, out + (claim_places(*job.counter, child_count(step)) - counted));
  }
};

/// A turn leaves at most 32 of its children waiting under those of the next, which lie a level deeper.
LUCIDA_HD constexpr u32 warp_queue_size(int depth) { return kWarp * (depth + 1); }

/// A block is one warp, which owns 32 pixels and keeps its levels one above the other in shared memory. Each
/// turn takes the 32 deepest rays, and lanes that find none start new paths.
__global__ void __launch_bounds__(kWarp) tree_on_chip(Job job) {
  extern __shared__ Ray queue[];
  const u32 lane = threadIdx.x;
  const u32 below = (1U << lane) - 1;
  const u32 first_pixel = blockIdx.x * kWarp;
  const u32 pixels = min(kWarp, job.pixels - first_pixel);
  const u32 paths = pixels * job.samples;
  u64 followed = 0;
  for (u32 started = 0, waiting = 0; started < paths || waiting > 0;) {
    const u32 taken = min(waiting, kWarp);
    const u32 fresh = min(kWarp - taken, paths - started);
    waiting -= taken;
    Step step;
    if (lane < fresh + taken) {
      const u32 path = started + lane;
      const Ray ray = lane < fresh ? first_ray(job.sampling, first_pixel + path % pixels,
                                               job.first_sample + path / pixels)
                                   : queue[waiting + lane - fresh];
      step = follow(job.scene, ray, job.depth);
      add_light(job.sum[ray.pixel], step.light);
    }
    __syncwarp();  // the children overwrite their parents
    const u32 ones = __ballot_sync(lab::kWholeWarp, child_count(step) > 0);
    const u32 twos = __ballot_sync(lab::kWholeWarp, child_count(step) > 1);
    store_children(step, queue + waiting + __popc(ones & below) + __popc(twos & below));
    __syncwarp();
    waiting += __popc(ones) + __popc(twos);
    started += fresh;
    followed += fresh + taken;
  }
  if (lane == 0) atomic_add(*job.counter, followed);
}

/// The same for a warp of one lane.
inline void tree_on_cpu(const Job& job, u32 pixel) {
  Ray stack[kDeepest + 1];
  u64 followed = 0;
  for (u32 sample = 0; sample < job.samples; ++sample) {
    stack[0] = first_ray(job.sampling, pixel, job.first_sample + sample);
    for (u32 waiting = 1; waiting > 0; ++followed) {
      const Step step = follow(job.scene, stack[--waiting], job.depth);
      job.sum[pixel] += vec4(step.light, 0);
      store_children(step, stack + waiting);
      waiting += child_count(step);
    }
  }
  atomic_add(*job.counter, followed);
}

/// All of a pixel's paths in one loop: a lane whose path ends starts its next, and the warp stays full.
struct RandomPaths {
  Job job;

  LUCIDA_HD void operator()(u32 pixel) const {
    const u32 stream = hash32(~job.sampling.seed, pixel);
    vec3 light(0);
    u64 followed = 0;
    Ray ray{};
    for (u32 sample = job.first_sample; sample < job.first_sample + job.samples; ++followed) {
      if (ray.level == 0) ray = first_ray(job.sampling, pixel, sample);
      const Step step = follow(job.scene, ray, job.depth);
      if (step.ends) {
        light += step.light;
        ray.level = 0;
        ++sample;
      } else {
        const float choice = unit_float(hash32(stream + ray.level, sample));
        ray = choice < step.reflectance ? step.reflected : step.refracted;
      }
    }
    job.sum[pixel] = vec4(light, 0);
    atomic_add(*job.counter, followed);
  }
};

}  // namespace lucida::lab::light2d
