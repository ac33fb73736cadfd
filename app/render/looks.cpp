#include "app/render/looks.h"

#include <array>

#include <glm/trigonometric.hpp>

#include "app/render/background.h"
#include "app/render/framing.h"
#include "app/render/scene_defaults.h"
#include "app/render/scene_guesses.h"
#include "app/scene/irradiance.h"

namespace lucida::render {
namespace {

/// A 50 mm lens, near enough.
constexpr double kProductFov = 27;
/// The most that a file's own lights may give: about half of a look's key light.
constexpr double kOwnIrradiance = 1.2;
/// A white model needs less exposure, or it melts into a light background.
constexpr double kPaleStops = -0.45;

float own_irradiance(const scene::PosedScene& posed) {
  const Bounds bounds = posed.bounds();
  float sum = 0;
  for (const Id<scene::Node> id : posed.lights()) {
    if (!posed.visible(id) || !posed.scene().nodes[id].model) continue;
    const scene::Light light = world_light(posed, id);
    const float gap = std::max(distance(vec3(light.position), bounds.centre()), bounds.radius());
    sum += static_cast<float>(irradiance_at(light, gap));
  }
  return sum;
}

void frame_outline(const scene::PosedScene& posed, const Survey& shape, float aspect, Params& params) {
  using C = Settings::Camera;
  if (has_own_view(params) || shape.points.empty()) return;
  params.set(&Settings::Scene::camera, -1, Params::kFile);
  if (file_camera(posed, params)) return;
  params.set(&C::fov, kProductFov, Params::kFile);
  const kernels::Camera camera =
      outline_camera(shape.points, shape.bounds.centre(), best_side(shape, lights_itself(posed)),
                     camera_from(params).fov, aspect);
  apply_camera_defaults(posed.scene(), camera, params);
}

/// What a look gives the parameters, whatever the scene.
const ParamValues& look_values(Look look) {
  using S = Settings;
  using std::string;
  static const std::array<ParamValues, 5> looks = {
      ParamValues{},
      {{&S::Env::source, string("softboxes")},
       {&S::Background::source, string("0.76,0.77,0.79:0.93,0.93,0.93")},
       {&S::Ground::mode, string("shadows")}},
      {{&S::Env::source, string("strips")},
       {&S::Background::source, string("0.018,0.019,0.022:0.006,0.006,0.007")},
       {&S::Ground::mode, string("glossy")},
       {&S::Ground::color, vec3(0.035F)}},
      {{&S::Env::source, string("sky")},
       {&S::Env::sun_elevation, 48.0},
       {&S::Env::sun_azimuth, -55.0},
       {&S::Ground::mode, string("backdrop")},
       {&S::Ground::color, vec3(0.55F, 0.55F, 0.56F)},
       {&S::Env::strength, 0.8}},
      {{&S::Env::source, string("softboxes")},
       {&S::Render::clay, 0.58},
       {&S::Render::smooth_clay, true},
       {&S::Background::source, string("0.12,0.125,0.135:0.26,0.26,0.27")},
       {&S::Ground::mode, string("shadows")}}};
  return looks.at(static_cast<std::size_t>(look));
}

}  // namespace

LookChoice look_choice(const Params& params) {
  const Look look = params[&Settings::Scene::look];
  return {look, look == Look::kDaylight &&
                    (params.is_set(&Settings::Env::source) || has_clear_film(settings_from(params)))};
}

void choose_look(Look look, Params& params) {
  params.reset<Settings::Env>();
  params.reset<Settings::Background>();
  for (const Param param : params_of<Settings::Ground>()) {
    if (param != Param(&Settings::Ground::height)) params.reset(param);
  }
  for (const auto& [param, value] : look_values(Look::kClay)) params.reset(param);
  params.set(&Settings::Scene::look, look);
}

bool is_staged(const scene::PosedScene& posed) {
  const std::vector<scene::NamedCamera> cameras = unaimed_cameras(posed);
  if (cameras.empty()) return false;
  const Bounds bounds = posed.bounds();
  const vec3 eye = cameras.front().camera.eye;
  return !cameras.front().node || clamp(eye, bounds.lo, bounds.hi) == eye || lights_itself(posed);
}

void apply_look(const scene::PosedScene& posed, float aspect, Params& params) {
  const Look look = params[&Settings::Scene::look];
  if (look == Look::kNone) return;
  const bool staged = is_staged(posed);
  if (staged && look == Look::kProduct) return;
  for (const auto& [param, value] : look_values(look)) params.set_value(param, value, Params::kFile);
  if (look_choice(params).drops_backdrop)
    params.set(&Settings::Ground::mode, kernels::Ground::Mode::kShadows, Params::kFile);
  if (staged) {
    params.set(&Settings::View::auto_exposure, true, Params::kFile);
  } else {
    const Survey shape = survey(posed);
    frame_outline(posed, shape, aspect, params);
    params.set(&Settings::Render::cutaway, shape.is_room, Params::kFile);
    // A file's own lights come in any brightness.
    params.set(&Settings::Render::file_lights, std::min(kOwnIrradiance / own_irradiance(posed), 1.0),
               Params::kFile);
    const double pale = look == Look::kProduct ? glm::smoothstep(0.55F, 0.8F, shape.paleness) : 0;
    params.set(&Settings::View::exposure, std::round(100 * pale * kPaleStops) / 100 + 0.0, Params::kFile);
    params.set(&Settings::View::auto_exposure, false, Params::kFile);
    params.set(&Settings::View::tone_map, kernels::ToneMap::kNeutral, Params::kFile);
    params.set(&Settings::Env::rotation, 0.0, Params::kFile);
    turn_lights_to_camera(params);
  }
}

void turn_lights_to_camera(Params& params) {
  const Param rotation = &Settings::Env::rotation;
  if (!params.values(Params::kFile).contains(rotation) || params.is_set(&Settings::Env::source)) return;
  // They are made for a camera on +Z.
  const glm::dvec3 side = params[&Settings::Camera::eye] - params[&Settings::Camera::target];
  params.set_value(rotation,
                   clamped(*rotation, std::round(100 * glm::degrees(std::atan2(side.x, side.z))) / 100 + 0.0),
                   Params::kFile);
}

}  // namespace lucida::render
