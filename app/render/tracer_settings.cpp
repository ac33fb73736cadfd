#include "app/render/tracer_settings.h"

#include "app/render/background.h"
#include "app/render/film_pictures.h"

namespace lucida::render {
namespace {

kernels::Ground ground_from(const Settings& settings, glm::dvec3 origin) {
  using enum kernels::Ground::Mode;
  const Settings::Ground& ground = settings.ground;
  const bool fades = ground.mode == kGlossy || has_own_background(settings);
  const double fade = ground.fade >= 0 ? ground.fade : !fades ? 0 : ground.mode == kShadows ? 2.5 : 4;
  return {.mode = ground.mode,
          .height = static_cast<float>(ground.height - origin.y),
          .albedo = ground.color,
          .shadow = static_cast<float>(ground.shadow),
          .reflectance = static_cast<float>(ground.reflectance),
          .roughness = static_cast<float>(ground.roughness),
          .fade = static_cast<float>(fade),
          .curve = static_cast<float>(ground.curve)};
}

}  // namespace

/// Adaptive sampling gives pixels different counts, which only the AOVs record.
bool needs_aovs(const Settings& settings) {
  return pictures_need_aovs(settings) || settings.render.noise_threshold > 0;
}

kernels::IntegratorSettings integrator_settings(const Settings& settings, glm::dvec3 origin) {
  const Settings::Render& render = settings.render;
  const auto clamp = static_cast<float>(render.clamp);
  const auto density = static_cast<float>(settings.fog.density);
  const vec3 albedo = settings.fog.albedo;
  return {.seed = render.seed,
          .first_sample = static_cast<u32>(render.first_sample),
          .sampler = render.sampler,
          .max_bounces = render.max_bounces,
          .light_sampling = render.light_sampling,
          .roulette = render.roulette,
          .multiscatter = render.multiscatter,
          .clamp = clamp > 0 ? clamp : kInfinity,
          .clay = static_cast<float>(render.clay),
          .smooth_clay = render.smooth_clay,
          .cutaway = render.cutaway,
          .aovs = needs_aovs(settings),
          .noise_threshold = static_cast<float>(render.noise_threshold),
          .transparent = has_clear_film(settings),
          .path_guiding = render.guiding,
          .caustics = render.caustics,
          .ground = ground_from(settings, origin),
          .fog = {density * (1.0F - albedo), density * albedo, static_cast<float>(settings.fog.anisotropy)},
          .fog_sphere = {settings.fog.center - origin, static_cast<float>(settings.fog.radius)}};
}

kernels::QueueMemory queue_memory(const Settings& settings, ivec2 size) {
  // A pass's picture and costs, and the bytes that are resolved from them.
  constexpr std::size_t kFinishingBytes = sizeof(vec4) + sizeof(vec2) + sizeof(Rgba8);
  return {.limit = static_cast<std::size_t>(settings.render.gpu_memory * (1 << 30)),
          .reserved = kFinishingBytes * pixel_count(size)};
}

}  // namespace lucida::render
