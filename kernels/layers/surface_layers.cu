#include <algorithm>
#include <bit>
#include <limits>

#include "kernels/exec/launch.cuh"
#include "kernels/film/film.h"
#include "kernels/geometry/shading.h"
#include "kernels/integrator/ground.h"
#include "kernels/layers/surface_layers.h"

namespace lucida::kernels {
namespace {

/// Pixels at a time, so that their rays take little memory.
constexpr std::size_t kLayerRun = 1 << 20;
/// A surface counts where it hides at least this much, as for an EXR file's Z.
constexpr float kLeastOpacity = 0.5F;

struct AimLayerRays {
  Lens lens;
  u32 first_pixel;
  Ray* rays;

  LUCIDA_HD void operator()(std::size_t i) const {
    rays[i] = lens.pinhole_ray(vec2(pixel_position(first_pixel + i, lens.size())) + 0.5F);
  }
};

struct Sighting {
  float distance = kInfinity;
  vec3 normal{0};
  /// kNone for the ground and the background.
  u32 object = kNone;
  /// The ray's hit is on it.
  bool in_tree = false;
};

struct FillLayers {
  RenderView view;
  ObjectIds objects;
  LayerViews out;
  vec3 origin;
  vec3 forward;
  const SurfaceIds* ids;
  const u32* panels;
  Lens other_lens;
  const ObjectMotion* motions;
  const vec3* corners;
  u32 first_pixel;
  const Ray* rays;
  HitQueue hits;

  /// The ground and the panel lights are not in the BVH.
  LUCIDA_HD Sighting nearest(const Ray& ray, const InstanceHit& found) const {
    const Ground& ground = view.settings.ground;
    Sighting seen{ground_distance(ground, ray)};
    if (is_finite(seen.distance)) seen.normal = ground_point(ground, ray, seen.distance).normal;
    for (u32 n = 0; n < view.lights.panels; ++n) {
      const AnalyticLight& panel = view.lights.local[n];
      const float distance = panel.seen_by_camera ? panel.panel_distance(ray) : kInfinity;
      if (distance < seen.distance) seen = {distance, panel.direction, panels[n]};
    }
    if (found.hit.primitive == kNone || found.hit.t > seen.distance) return seen;
    return {found.hit.t, out.normal != nullptr ? normal_at(ray, found) : vec3(0), objects.of(found), true};
  }

  LUCIDA_HD vec3 normal_at(const Ray& ray, const InstanceHit& found) const {
    const Surface surface(view.scene, found, ray);
    const Material& m = view.scene.materials[surface.material];
    return bsdf_inputs<false, true>(view.scene, surface, m, -ray.direction, m.ior).normal;
  }

  LUCIDA_HD SurfaceIds ids_of(const Sighting& seen, vec3 position) const {
    if (seen.object != kNone) return ids[seen.object];
    const Ground& ground = view.settings.ground;
    const bool shows = is_finite(seen.distance) && ground.mode != Ground::Mode::kShadows &&
                       ground_coverage(ground, position) >= kLeastOpacity;
    return shows ? SurfaceIds{kGroundId, kGroundId, kGroundId} : SurfaceIds{};
  }

  LUCIDA_HD vec3 moved(const Sighting& seen, vec3 position, const Hit& hit) const {
    if (seen.object == kNone) return position;
    const ObjectMotion& motion = motions[seen.object];
    if (motion.first_corner == kNone || !seen.in_tree) return motion.to_other.point(position);
    const vec3* face = corners + motion.first_corner + std::size_t{3} * (hit.primitive - motion.first_face);
    return face[0] + hit.u * (face[1] - face[0]) + hit.v * (face[2] - face[0]);
  }

  LUCIDA_HD vec2 flow_of(const Sighting& seen, const Ray& ray, vec3 position, const Hit& hit) const {
    // The background is so far off that the eyes' own coordinates do not round its direction.
    const vec3 far = ray.direction * (1 + 1e3F * (length(view.lens.eye()) + length(other_lens.eye())));
    const bool near = is_finite(seen.distance);
    const vec3 here = view.lens.locate(near ? position : view.lens.eye() + far);
    const vec3 there = other_lens.locate(near ? moved(seen, position, hit) : other_lens.eye() + far);
    return there.z > 0 ? vec2(there - here) : vec2(std::numeric_limits<float>::quiet_NaN());
  }

  LUCIDA_HD void operator()(std::size_t i) const {
    const Ray ray = rays[i];
    const InstanceHit found{hits.hits[i], hits.instance(i)};
    const Sighting seen = nearest(ray, found);
    const bool near = is_finite(seen.distance);
    const vec3 position = near ? ray.origin + seen.distance * ray.direction : vec3(0);
    const std::size_t index = film_index(first_pixel + i, view.lens.size());
    if (out.depth != nullptr) out.depth[index] = seen.distance * dot(ray.direction, forward);
    if (out.position != nullptr) out.position[index] = near ? position + origin : vec3(0);
    if (out.normal != nullptr) out.normal[index] = seen.normal;
    if (out.flow != nullptr) out.flow[index] = flow_of(seen, ray, position, found.hit);
    if (ids == nullptr) return;
    const SurfaceIds met = ids_of(seen, position);
    if (out.object_id != nullptr) out.object_id[index] = met.object;
    if (out.instance_id != nullptr) out.instance_id[index] = met.instance;
    if (out.material_id != nullptr) out.material_id[index] = met.material;
  }
};

/// Null if `host` is empty.
template <class T>
const T* uploaded(const Device& device, std::span<const T> host, Buffer<T>& buffer) {
  if (host.empty()) return nullptr;
  buffer.reserve(device, std::bit_ceil(host.size()));
  buffer.upload(host);
  return buffer.data();
}

}  // namespace

void SurfaceLayers::trace(const RenderView& view, Accelerator& accelerator, const ObjectIds& objects,
                          const SurfaceRequest& request) {
  const Device& device = accelerator.device();
  const std::size_t pixels = pixel_count(view.lens.size());
  const std::size_t run = std::min(pixels, kLayerRun);
  rays_.reserve(device, run);
  hits_.reserve(device, run);
  instances_.reserve(device, run);
  FillLayers fill{view,
                  objects,
                  request.layers,
                  request.origin,
                  request.forward,
                  uploaded(device, request.ids, ids_),
                  uploaded(device, request.panels, panels_),
                  request.other_lens,
                  uploaded(device, request.motions, motions_),
                  uploaded(device, request.corners, corners_),
                  0,
                  rays_.data(),
                  {hits_.data(), instances_.data()}};
  for (; fill.first_pixel < pixels; fill.first_pixel += run) {
    const std::size_t count = std::min(pixels - fill.first_pixel, run);
    launch(device, count, AimLayerRays{view.lens, fill.first_pixel, rays_.data()});
    accelerator.closest_hits({rays_.data(), count}, hits_.view(), instances_.view(), RayOrder::kCoherent,
                             {view.camera_flags, view.scene, kLeastOpacity});
    launch(device, count, fill);
  }
}

}  // namespace lucida::kernels
