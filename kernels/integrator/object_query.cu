#include <algorithm>

#include "kernels/exec/launch.cuh"
#include "kernels/film/film.h"
#include "kernels/integrator/ground.h"
#include "kernels/integrator/object_query.h"

namespace lucida::kernels {
namespace {

/// The layer is traced in runs of this many pixels, so that its rays take little memory.
constexpr std::size_t kIdRun = 1 << 19;
constexpr float kAlmostClear = 0.05F;

/// The ground hides what is under it.
LUCIDA_HD Ray ending_at_ground(Ray ray, const Ground& ground) {
  ray.t_max = glm::min(ray.t_max, ground_distance(ground, ray));
  return ray;
}

struct DescribeHit {
  SceneView scene;
  ObjectIds ids;
  Ray ray;
  const Hit* hit;
  const u32* instance;
  ObjectHit* described;

  LUCIDA_HD void operator()(std::size_t /*index*/) const {
    const InstanceHit found{*hit, *instance};
    *described = {kNone, ray.origin + ray.t_max * ray.direction, {0, 1, 0}, ray.t_max};
    if (found.hit.primitive == kNone) return;
    const Surface surface(scene, found, ray);
    const float side = dot(surface.normal, ray.direction) > 0 ? -1 : 1;
    *described = {ids.of(found), surface.position, side * surface.normal, found.hit.t,
                  side * surface.shading_normal(scene)};
  }
};

struct AimAtCentres {
  Lens lens;
  Ground ground;
  u32 first_pixel;
  Ray* rays;

  LUCIDA_HD void operator()(std::size_t i) const {
    rays[i] =
        ending_at_ground(lens.pinhole_ray(vec2(pixel_position(first_pixel + i, lens.size())) + 0.5F), ground);
  }
};

struct WriteIds {
  ObjectIds ids;
  ivec2 size;
  u32 first_pixel;
  const Hit* hits;
  const u32* instances;
  u32* layer;

  LUCIDA_HD void operator()(std::size_t i) const {
    layer[film_index(first_pixel + i, size)] = ids.of({hits[i], instances[i]});
  }
};

}  // namespace

void ObjectQuery::reserve(const Device& device, std::size_t rays) {
  rays_.reserve(device, rays);
  hits_.reserve(device, rays);
  instances_.reserve(device, rays);
  described_.reserve(device, 1);
}

std::optional<ObjectHit> ObjectQuery::cast(const RenderView& view, Accelerator& accelerator,
                                           const ObjectIds& ids, const Ray& ray, bool cull) {
  const Device& device = accelerator.device();
  const Ray limited = ending_at_ground(ray, view.settings.ground);
  reserve(device, 1);
  rays_.upload({&limited, 1});
  accelerator.closest_hits({rays_.data(), 1}, hits_.view(), instances_.view(), RayOrder::kScattered,
                           {cull ? view.camera_flags : view.bounce_flags, view.scene, kAlmostClear});
  launch(device, 1,
         DescribeHit{view.scene, ids, limited, hits_.data(), instances_.data(), described_.data()});
  const ObjectHit hit = described_.download().front();
  return is_finite(hit.distance) ? std::optional(hit) : std::nullopt;
}

View<const u32> ObjectQuery::id_layer(const RenderView& view, Accelerator& accelerator,
                                      const ObjectIds& ids) {
  const Device& device = accelerator.device();
  const std::size_t pixels = pixel_count(view.lens.size());
  reserve(device, std::min(pixels, kIdRun));
  layer_.reserve(device, pixels);
  for (u32 first = 0; first < pixels; first += kIdRun) {
    const std::size_t count = std::min(pixels - first, kIdRun);
    launch(device, count, AimAtCentres{view.lens, view.settings.ground, first, rays_.data()});
    accelerator.closest_hits({rays_.data(), count}, hits_.view(), instances_.view(), RayOrder::kCoherent,
                             {view.camera_flags, view.scene, kAlmostClear});
    launch(device, count,
           WriteIds{ids, view.lens.size(), first, hits_.data(), instances_.data(), layer_.data()});
  }
  return {layer_.data(), pixels};
}

}  // namespace lucida::kernels
