#include "kernels/integrator/render_view.h"

#include "kernels/geometry/face_filter.h"
#include "kernels/integrator/merging.h"

namespace lucida::kernels {
namespace {

/// In the scene's coordinates. The backdrop stands behind the subject from wherever that is seen.
Ground placed_ground(Ground ground, const RenderScene& scene, const Camera& camera) {
  const auto level = [](vec3 v) { return vec2(v.x, v.z); };
  const float radius = scene.subject.w > 0 ? scene.subject.w : 1;
  // A little lower than asked, so that a model's own floor lies on it rather than in it.
  ground.height -= scene.origin.y + 1e-4F * scene.scene.radius;
  ground.centre = level(scene.subject);
  ground.fade *= ground.mode == Ground::Mode::kBackdrop ? 0 : radius;
  ground.curve *= radius;
  const vec3 sight = camera.target - camera.eye;
  const vec2 away = level(sight) + 1e-3F * length(sight) * level(camera.up);
  if (length(away) > 0) ground.back = normalize(away);
  ground.curve_start =
      glm::max(dot(ground.centre, ground.back) + radius, dot(level(camera.eye - scene.origin), ground.back));
  return ground;
}

}  // namespace

bool needs_all_features(const Material& m) {
  return m.clearcoat > 0 || max_component(m.sheen_color) > 0 || m.anisotropy > 0 || m.iridescence > 0 ||
         m.diffuse_transmission > 0 ||
         (m.solid && (m.dispersion > 0 || !m.medium.is_vacuum() || m.nesting > 0));
}

ShadingClass shading_class(const Material& m) {
  if (needs_all_features(m)) return ShadingClass::kLayered;
  if (m.transmission > 0) return ShadingClass::kGlass;
  if (m.metallic > 0) return ShadingClass::kMetal;
  return m.specular > 0 ? ShadingClass::kGlossy : ShadingClass::kMatte;
}

bool casts_caustics(const Material& m) {
  if (m.unlit) return false;
  const bool mapped = m.has_map(kRoughnessMap);
  const bool shiny = m.metallic > 0 || m.transmission > 0;
  return (m.solid && m.transmission > 0) ||
         (shiny && (mapped || Lobe::of({.metallic = 1, .roughness = m.roughness}).mirror_like())) ||
         ((shiny || m.specular > 0) && m.roughness < kClearRoughness) ||
         (m.clearcoat > 0 && (m.clearcoat_roughness < kClearRoughness || m.has_map(kClearcoatRoughnessMap)));
}

bool needs_tables(const Material& m) {
  return m.metallic > 0 || m.specular > 0 || m.transmission > 0 || needs_all_features(m);
}

RenderView make_render_view(const RenderScene& scene, const Camera& camera, ivec2 size,
                            const EnvironmentView& environment, const IntegratorSettings& settings) {
  const bool clay = settings.clay >= 0;
  Camera shot = camera;
  if (!scene.moving) shot.shutter = 0;

  vec3 kinds(environment.sampled() && max_component(environment.scale) > 0,
             !clay && !scene.lights.distant.empty(), !clay && scene.lights.tree.nodes != nullptr);
  kinds = settings.light_sampling ? kinds / glm::max(kinds.x + kinds.y + kinds.z, 1.0F) : vec3(0);
  const u32 flags = !clay ? scene.face_flags : settings.cutaway ? scene.face_flags & kCulledFace : 0;
  IntegratorSettings local = settings;
  if (clay) local.fog = {};
  local.fog_sphere = settings.fog_sphere.w > 0 ? settings.fog_sphere - vec4(scene.origin, 0) : scene.subject;
  if (!settings.light_sampling) local.caustics = Caustics::kOff;
  local.ground = placed_ground(settings.ground, scene, camera);
  const bool grounded = settings.ground.mode != Ground::Mode::kOff;
  SceneView surfaces = scene.scene;
  surfaces.eye = camera.eye - scene.origin;
  surfaces.cutaway = settings.cutaway;
  const u32 open = settings.cutaway ? kCulledFace : 0;
  LightsView lights = scene.lights;
  if (clay) lights.panels = lights.sun_discs = 0;
  return {.scene = surfaces,
          .lights = lights,
          .environment = environment,
          .settings = local,
          .lens = Lens(shot, size, scene.origin),
          .light_probabilities = {kinds.x, kinds.y, kinds.z},
          .features = clay && !grounded && !settings.smooth_clay                ? Features::kClay
                      : clay || grounded || scene.layered || lights.has_sized() ? Features::kAll
                      : settings.fog.is_vacuum()                                ? Features::kBasic
                                                                                : Features::kFog,
          .camera_flags = flags & (kCutoutFace | kCulledFace),
          .bounce_flags = flags & (kCutoutFace | open),
          .shadow_flags = flags & (kCutoutFace | kClearFace | open),
          .material_keys = scene.material_keys,
          .casters = clay ? View<const Bounds>{} : scene.casters,
          .vessels = clay ? View<const Vessel>{} : scene.vessels};
}

}  // namespace lucida::kernels
