#include <algorithm>
#include <array>
#include <map>

#include "kernels/exec/launch.cuh"
#include "kernels/integrator/camera_interior.h"

namespace lucida::kernels {
namespace {

constexpr u32 kProbes = 5;
constexpr u32 kProbeSteps = 8;

/// Notes the solid that a ray has met, as positive if it enters, and takes the ray through.
struct PassSurface {
  SceneView scene;
  Ray* rays;
  const Hit* hits;
  const u32* instances;
  int* crossings;

  LUCIDA_HD void operator()(std::size_t i) const {
    Ray& ray = rays[i];
    crossings[i] = 0;
    if (hits[i].primitive == kNone) return;
    const Surface surface(scene, {hits[i], instances[i]}, ray);
    ray.origin = surface.spawn_point(ray.direction);
    crossings[i] = static_cast<int>(surface.material + 1) * (dot(ray.direction, surface.normal) < 0 ? 1 : -1);
  }
};

struct EnterSolids {
  const Material* materials;
  View<const u32> solids;
  Interior* interior;

  LUCIDA_HD void operator()(std::size_t /*index*/) const {
    *interior = {};
    for (std::size_t i = 0; i < solids.size; ++i) *interior = interior->entering(materials, solids[i]);
  }
};

}  // namespace

Interior CameraInterior::find(const RenderView& view, Accelerator& accelerator) {
  const vec3 eye = view.lens.eye();
  std::map<u32, u32> votes;
  for (std::size_t i = 0; i < view.vessels.size; ++i) {
    if (view.vessels[i].bounds.contains(eye)) votes[view.vessels[i].material + 1] = 0;
  }
  if (votes.empty()) return {};

  const Device& device = accelerator.device();
  std::array<Ray, kProbes> rays{};
  for (u32 i = 0; i < kProbes; ++i) {
    const vec2 lean = 0.1F * sample_circle((static_cast<float>(i) + 0.3F) / kProbes);
    rays[i] = {eye, kInfinity, normalize(vec3(lean.x, 1, lean.y)), 0};
  }
  rays_.reserve(device, kProbes);
  hits_.reserve(device, kProbes);
  instances_.reserve(device, kProbes);
  crossings_.reserve(device, std::size_t{kProbes} * kProbeSteps);
  rays_.upload(rays);
  for (std::size_t step = 0; step < kProbeSteps; ++step) {
    accelerator.closest_hits(rays_.view(), hits_.view(), instances_.view(), RayOrder::kScattered);
    launch(device, kProbes,
           PassSurface{view.scene, rays_.data(), hits_.data(), instances_.data(),
                       crossings_.data() + step * kProbes});
  }

  const std::vector<int> crossings = crossings_.download();
  std::vector<u32> solids;
  for (auto& [solid, count] : votes) {
    for (u32 probe = 0; probe < kProbes; ++probe) {
      int depth = 0;
      for (u32 step = 0; step < kProbeSteps && depth >= 0; ++step) {
        const int crossing = crossings[step * kProbes + probe];
        if (static_cast<u32>(std::abs(crossing)) == solid) depth += crossing > 0 ? 1 : -1;
      }
      count += depth < 0 ? 1 : 0;
    }
    if (2 * count > kProbes) solids.push_back(solid);
  }
  if (solids.size() < 2) return {solids.empty() ? 0 : solids.front()};
  solids_.reserve(device, solids.size());
  solids_.upload(solids);
  found_.reserve(device, 1);
  launch(device, 1, EnterSolids{view.scene.materials, {solids_.data(), solids.size()}, found_.data()});
  return found_.download().front();
}

}  // namespace lucida::kernels
