// Ambient occlusion on the open scene: how much of the sky each point sees.
// Drop a model on the window, and move the camera as usual.
//
// @task picture
// @accumulate
#include <lucida/picture.cuh>

const float reach = 0.15F;   // @slider 0.002 1
const int rays = 2;          // @slider 1 16
const bool painted = false;  // @slider

__device__ float3 pixel(Pixel& p) {
  const Hit hit = p.trace(p.camera_ray());
  if (!hit.found) return {0.05F, 0.055F, 0.065F};

  int open = 0;
  for (int i = 0; i < rays; ++i) {
    // Directions near the normal count for more, so more are chosen there.
    const float3 direction = normalize(hit.normal + p.random_direction());
    if (!p.occluded(hit.leave(direction), reach * p.scene_size)) ++open;
  }
  return (painted ? hit.color : float3{0.8F, 0.8F, 0.8F}) * float(open) / float(rays);
}
