#include <algorithm>

#include "kernels/exec/launch.cuh"
#include "kernels/film/film.h"
#include "kernels/film/film_view.h"
#include "kernels/geometry/shading.h"
#include "kernels/integrator/gbuffer_pass.h"
#include "kernels/integrator/ground.h"
#include "kernels/integrator/light_hits.h"

namespace lucida::kernels {
namespace {

/// Rays are traced in runs of about this many, so that they take little memory.
constexpr std::size_t kGBufferRun = 1 << 20;

struct AimGBufferRays {
  Lens lens;
  SamplerSettings sampling;
  u32 first_pixel;
  Ray* rays;

  LUCIDA_HD void operator()(std::size_t i) const {
    const u32 pixel = first_pixel + i;
    rays[i] = lens.ray(pixel, Sampler(sampling, pixel, 0));
  }
};

/// How far the point of a hit is from where it was in `pose`.
LUCIDA_HD vec3 way_back(const SceneView& scene, const GBufferPass::Pose& pose, const InstanceHit& found) {
  const Hit& hit = found.hit;
  if ((hit.primitive & kSphereBit) != 0) {
    const u32 sphere = hit.primitive ^ kSphereBit;
    return sphere < pose.spheres.size ? pose.spheres[sphere].centre - scene.spheres[sphere].centre : vec3(0);
  }
  if (found.instance == kNone) return vec3(0);
  const uvec3 corners = scene.faces[hit.primitive].vertices;
  const vec3 weights(1 - hit.u - hit.v, hit.u, hit.v);
  vec3 now(0);
  vec3 before(0);
  for (int i = 0; i < 3; ++i) {
    const vec3 corner = scene.vertices[corners[i]].position;
    const u32 kept = corners[i] - pose.first_vertex;
    now += weights[i] * corner;
    before += weights[i] * (kept < pose.vertices.size ? pose.vertices[kept].position : corner);
  }
  // A baked mesh that has just begun to move had no instance, and its vertices are where it was.
  if (found.instance < pose.instances.size && pose.instances[found.instance].enabled())
    before = pose.instances[found.instance].to_world.point(before);
  return before - scene.instances[found.instance].to_world.point(now);
}

/// What a camera ray sees.
struct Appearance {
  vec3 normal{0, 1, 0};
  SurfaceSample::Kind kind = SurfaceSample::Kind::kPlain;
  /// As the path's AOVs will have it.
  vec3 albedo{0};
  vec3 emitted{0};
  /// The glossy share of its light, over the width of that lobe in radians.
  float sharpness = 0;
};

LUCIDA_HD Appearance appearance_of(const SceneView& scene, const Surface& surface, vec3 wo) {
  using enum SurfaceSample::Kind;
  const Material& m = scene.materials[surface.material];
  if (m.unlit) return {surface.normal, kEmitting, vec3(0), surface.base_color(scene, m)};
  const BsdfInputs in = bsdf_inputs<false, true>(scene, surface, m, wo, glm::clamp(m.ior, 1.0F, 100.0F));
  const float dielectric = 1 - in.metallic;
  const float transmitted = dielectric * in.transmission;
  const float diffuse = (dielectric - transmitted) * average(in.base_color);
  const float fresnel = glm::mix(average(in.f0), in.f90, sqr(sqr(1 - clamp01(dot(wo, in.normal)))));
  const float glossy = (in.metallic + transmitted) * average(in.base_color) + dielectric * fresnel;
  const bool mirror = in.roughness < kClearRoughness && diffuse + transmitted == 0;
  const vec3 emitted = surface.emission(scene, m, wo);
  return {in.normal,
          mirror               ? kPlain
          : emitted != vec3(0) ? kEmitting
                               : kScattering,
          transmitted > 0 ? in.base_color : in.base_color + in.f0 * dielectric, emitted,
          sqrtf(glossy / (glossy + diffuse + 1e-6F)) / (sqr(in.roughness) + 0.005F)};
}

struct FillGBuffer {
  RenderView view;
  Lens previous;
  GBufferPass::Pose pose;
  u32 first_pixel;
  const Ray* rays;
  HitQueue hits;
  MotionVector* motion;
  SurfaceSample* surfaces;
  SurfaceColors* colors;

  LUCIDA_HD MotionVector motion_of(vec3 now, vec3 before) const {
    const vec3 is = view.lens.locate(now);
    const vec3 was = previous.locate(before);
    return {was.z > 0 ? vec2(was - is) : vec2(-1e9F), is.z, was.z};
  }

  LUCIDA_HD void operator()(std::size_t i) const {
    using enum SurfaceSample::Kind;
    const IntegratorSettings& settings = view.settings;
    const Ray ray = rays[i];
    const InstanceHit found{hits.hits[i], hits.instance(i)};
    const float to_object = found.hit.primitive == kNone ? kInfinity : found.hit.t;
    const SeenPanel panel = seen_panel(view.lights, ray);
    const float distance =
        glm::min(glm::min(ground_distance(settings.ground, ray), panel.distance), to_object);
    const std::size_t index = film_index(first_pixel + i, view.lens.size());

    Appearance seen;
    SurfaceSample sample{};
    if (distance == kInfinity) {
      seen.kind = kEmitting;
      if (!settings.transparent && colors != nullptr)
        seen.emitted = view.environment.lookup(ray.direction, true).radiance;
      // So far off that the eyes' own coordinates do not round the direction.
      const vec3 far = ray.direction * (1 + 1e3F * (length(view.lens.eye()) + length(previous.eye())));
      motion[index] = {motion_of(view.lens.eye() + far, previous.eye() + far).offset, 0, 0};
    } else {
      const vec3 position = ray.origin + distance * ray.direction;
      vec3 before = position;
      vec3 facing = seen.normal;
      if (distance == to_object) {
        const Surface surface(view.scene, found, ray);
        facing = dot(surface.normal, ray.direction) > 0 ? -surface.normal : surface.normal;
        seen = settings.clay >= 0 ? Appearance{facing} : appearance_of(view.scene, surface, -ray.direction);
        before += way_back(view.scene, pose, found);
      } else if (distance == panel.distance) {
        seen = {facing, kEmitting, vec3(0), panel.radiance};
      } else {
        facing = seen.normal = ground_point(settings.ground, ray, distance).normal;
      }
      motion[index] = motion_of(position, before);
      const float width = length(view.lens.point({1, 0}, distance) - view.lens.point({0, 0}, distance));
      const vec3 earlier_ray = previous.pinhole_ray(previous.locate(before)).direction;
      sample.slope = width / glm::max(fabsf(dot(facing, ray.direction)), 0.02F);
      sample.slide = seen.sharpness * length(earlier_ray - ray.direction);
    }
    sample.kind = settings.fog.is_vacuum() ? seen.kind : kPlain;
    sample.normal = pack_direction(seen.normal);
    surfaces[index] = sample;
    if (colors == nullptr) return;
    const vec3 factor = distance == kInfinity ? vec3(0) : demodulation_factor(seen.albedo);
    colors[index] =
        sample.kind == kPlain ? SurfaceColors{vec3(1), vec3(0)} : SurfaceColors{factor, seen.emitted};
  }
};

template <class T>
View<const T> kept_copy(const Device& device, Buffer<T>& buffer, View<const T> from) {
  if (from.empty()) return {};
  buffer.reserve(device, from.size);
  copy(device, buffer.view(), from);
  return {buffer.data(), from.size};
}

}  // namespace

Jitter frame_jitter(u32 frame, int side) {
  const auto step = static_cast<int>(frame % (side * side));
  // Along diagonals, so that each step takes a new row and a new column, and by Roberts' R2 sequence.
  return {side,
          {step % side, (step + step / side) % side},
          glm::fract(0.5 + static_cast<double>(frame) * glm::dvec2(0.7548776662466927, 0.5698402909980532))};
}

GBuffer GBufferPass::trace(const RenderView& view, Accelerator& accelerator, const Lens& previous,
                           const Jitter& jitter) {
  const Device& device = accelerator.device();
  const std::size_t pixels = pixel_count(view.lens.size());
  const std::size_t run = ceil_div(pixels, ceil_div(pixels, kGBufferRun));
  rays_.reserve(device, run);
  hits_.reserve(device, run);
  hit_instances_.reserve(device, run);
  motion_.reserve(device, pixels);
  surfaces_.reserve(device, pixels);
  if (jitter.side > 1) colors_.reserve(device, pixels);
  SurfaceColors* colors = jitter.side > 1 ? colors_.data() : nullptr;

  for (u32 first = 0; first < pixels; first += run) {
    const std::size_t count = std::min(pixels - first, run);
    launch(device, count,
           AimGBufferRays{view.lens.jittered({.side = 1, .within = jitter.within}), view.settings.sampling(),
                          first, rays_.data()});
    accelerator.closest_hits({rays_.data(), count}, hits_.view(), hit_instances_.view(), RayOrder::kCoherent,
                             {view.camera_flags, view.scene});
    launch(device, count,
           FillGBuffer{view,
                       previous,
                       pose_,
                       first,
                       rays_.data(),
                       {hits_.data(), hit_instances_.data()},
                       motion_.data(),
                       surfaces_.data(),
                       colors});
  }
  return {motion_.data(), surfaces_.data(), colors, view.lens.size(), jitter};
}

void GBufferPass::keep_pose(const MirroredGeometry& geometry) {
  const std::vector<Blas>& blases = geometry.host().blases;
  const View<const Vertex> vertices = geometry.vertices();
  std::size_t first = 0;
  std::size_t end = 0;
  for (std::size_t i = 0; i < blases.size(); ++i) {
    if (!blases[i].deforms) continue;
    if (end == 0) first = blases[i].first_vertex;
    end = i + 1 < blases.size() ? blases[i + 1].first_vertex : vertices.size;
  }
  const Device& device = geometry.device();
  pose_ = {};
  pose_ = {
      kept_copy(device, instances_, geometry.instances()), kept_copy(device, spheres_, geometry.spheres()),
      kept_copy<Vertex>(device, vertices_, {vertices.data + first, end - first}), static_cast<u32>(first)};
}

}  // namespace lucida::kernels
