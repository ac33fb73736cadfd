// All that decides the renderer's picture besides the scene and the size. settings.cpp explains each field.
#pragma once

#include <string>

#include "app/base/params.h"
#include "kernels/camera/camera.h"
#include "kernels/integrator/settings.h"
#include "kernels/post/resolve.h"

namespace lucida::render {

enum class Aov { kColor, kAlbedo, kNormal, kDepth, kSamples, kCost };
enum class Look { kNone, kProduct, kDark, kDaylight, kClay };
enum class Denoise { kOff, kFast, kOidn };

/// Numbers are doubles, so that a project holds them as they were typed. Positions are absolute.
struct Settings {
  struct Render {
    int spp = 1024;
    double seconds = 0;
    double gpu_memory = 0;
    u32 seed = 0;
    int max_bounces = 32;
    double clay = -1;
    bool smooth_clay = false;
    bool cutaway = false;
    double file_lights = 1;
    Denoise denoise = Denoise::kOff;
    double noise_threshold = 0;
    bool transparent = false;
    bool layers = false;
    kernels::SamplerKind sampler = kernels::SamplerKind::kSobol;
    int first_sample = 0;
    bool light_sampling = true;
    bool guiding = true;
    kernels::Caustics caustics = kernels::Caustics::kAuto;
    bool roulette = true;
    bool multiscatter = true;
    double clamp = 0;

    static const Fields<Render>& fields();
  } render;

  struct View {
    double exposure = 0;
    bool auto_exposure = false;
    double temperature = 6500;
    double tint = 0;
    kernels::ToneMap tone_map = kernels::ToneMap::kNeutral;
    Aov pass = Aov::kColor;

    static const Fields<View>& fields();
  } view;

  struct Camera {
    glm::dvec3 eye{0, 0, 5};
    glm::dvec3 target{0};
    vec3 up{0, 1, 0};
    double fov = 40;
    bool orthographic = false;
    double aperture = 0;
    double focus_distance = 0;
    double shutter = 1;
    /// Unless they are 0, these two take the place of `fov` and `aperture`: camera_from() has the outcome.
    double focal_length = 0;
    double f_stop = 0;
    double shift_x = 0;
    double shift_y = 0;
    double metres_per_unit = 1;

    bool operator==(const Camera&) const = default;
    static const Fields<Camera>& fields();
  } camera;

  struct Env {
    std::string source = "none";
    double strength = 1;
    double rotation = 0;
    double sun_elevation = 38;
    double sun_azimuth = -50;

    static const Fields<Env>& fields();
  } env;

  struct Background {
    std::string source = "env";
    double blur = 0;

    static const Fields<Background>& fields();
  } background;

  struct Ground {
    kernels::Ground::Mode mode{};
    double height = 0;
    vec3 color{0.6F};
    double shadow = 1;
    double reflectance = 0.1;
    double roughness = 0.12;
    double fade = -1;
    double curve = 2;

    static const Fields<Ground>& fields();
  } ground;

  struct Fog {
    double density = 0;
    vec3 albedo{0.9F};
    double anisotropy = 0;
    double radius = 0;
    glm::dvec3 center{0};

    static const Fields<Fog>& fields();
  } fog;

  struct Scene {
    Look look = Look::kNone;
    int camera = 0;
    std::string variant;
    std::string animation;
    double time = -1;
    double fps = 24;

    static const Fields<Scene>& fields();
  } scene;
};

Settings settings_from(const Params& params);

/// Of a full-frame sensor, in millimetres. The picture's height stands for it, whatever its shape.
constexpr double kSensorHeight = 24;
/// In millimetres, whichever way the camera gives it.
double focal_length_of(const Settings::Camera& camera);
/// Likewise; 0 for a pinhole.
double f_stop_of(const Settings::Camera& camera);
/// In the world of a scene that has this origin. Its lens is the same for any.
kernels::Camera camera_from(const Settings::Camera& camera, glm::dvec3 origin = glm::dvec3(0));
inline kernels::Camera camera_from(const Params& params, glm::dvec3 origin = glm::dvec3(0)) {
  return camera_from(params.get<Settings::Camera>(), origin);
}
/// The other way, for its eye, target and up.
void place_camera(const kernels::Camera& camera, glm::dvec3 origin, Params& params,
                  Params::Layer layer = Params::kUser);

/// The most that is stale after going from `before` to `after`.
Invalidates invalidated(const Settings& before, const Settings& after);

}  // namespace lucida::render
