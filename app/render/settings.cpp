#include "app/render/settings.h"

#include <algorithm>

#include <glm/trigonometric.hpp>

#include "app/render/background.h"
#include "app/render/environment_source.h"
#include "app/scene/origin.h"

namespace lucida::render {

const Fields<Settings::Render>& Settings::Render::fields() {
  static const Fields<Render> fields = [] {
    using enum Invalidates;
    Declarations<Render> d;
    d.number(&Render::spp, "render.spp", "Sample limit", 1, 1 << 24, "Stop after this many samples a pixel.")
        .flag("--spp")
        .invalidates(kNothing);
    d.number(&Render::seconds, "render.seconds", "Time limit", 0, 1e7,
             "Stop after this many seconds of rendering; 0 sets no limit.")
        .flag("--seconds")
        .invalidates(kNothing);
    d.number(
         &Render::gpu_memory, "render.gpu_memory", "GPU memory", 0, 1024,
         "The GiB that Lucida may take of a GPU; 0 sets no limit. It changes the speed and not the picture, "
         "and gives way to a scene that needs more.")
        .flag("--gpu-memory")
        .invalidates(kNothing);
    d.number(&Render::seed, "render.seed", "Seed", 0, 0xffffffffU,
             "Selects the random numbers. The same seed traces the same paths.")
        .flag("--seed")
        .linear();
    d.number(&Render::max_bounces, "render.max_bounces", "Bounces", 0, 1024,
             "Scattering events a path: 0 shows emitters only, 1 is direct light.")
        .flag("--max-bounces");
    d.number(&Render::clay, "render.clay", "Clay", -1, 1,
             "Unless it is negative, every surface is opaque, flat-shaded and matte with this albedo, and "
             "only the environment emits.")
        .flag("--clay");
    d.toggle(&Render::smooth_clay, "render.smooth_clay", "Smooth clay", "Clay follows the meshes' normals.");
    d.toggle(&Render::cutaway, "render.cutaway", "Cutaway",
             "Light enters a room through the single-sided walls that the camera sees through.");
    d.number(&Render::file_lights, "render.file_lights", "File's lights", 0, 1e4,
             "Multiplies the lights that came with the models, but not their glowing materials.");
    d.choice(&Render::denoise, "render.denoise", "Denoise", {"off", "fast", "oidn"},
             "fast blurs away the noise of a young picture and fades as it converges; oidn uses Open "
             "Image Denoise's network instead, which on the CPU waits for the finished picture.")
        .flag("--denoise")
        .invalidates(kPicture);
    d.number(&Render::noise_threshold, "render.noise_threshold", "Noise threshold", 0, 1,
             "Stop sampling a region once its relative standard error is below this, such as 0.01; 0 samples "
             "every pixel alike.")
        .flag("--noise-threshold");
    d.toggle(&Render::transparent, "render.transparent", "Transparent",
             "The environment lights the scene, but the background is left clear.");
    d.toggle(&Render::layers, "render.layers", "EXR layers",
             "EXR files also hold albedo, normal, depth, Z and Cryptomatte layers.")
        .invalidates(kPicture);
    d.choice(&Render::sampler, "render.sampler", "Sampler", {"sobol", "philox"},
             "Scrambled Sobol points, or independent numbers from cuRAND's Philox.");
    d.number(&Render::first_sample, "render.first_sample", "First sample", 0, 1 << 30,
             "The number of the first sample, where several renders share a picture.");
    d.toggle(&Render::light_sampling, "render.light_sampling", "Light sampling",
             "Aim a shadow ray at a light at each bounce.");
    d.toggle(&Render::guiding, "render.guiding", "Path guiding",
             "Learn where light comes from and send more paths that way, without bias.");
    d.choice(&Render::caustics, "render.caustics", "Caustics", {"auto", "on", "off"},
             "Trace photons for the light that glass and mirrors focus; auto does where a trial finds that "
             "it pays. Without them, point lights and suns cast no caustics.");
    d.toggle(&Render::roulette, "render.roulette", "Russian roulette", "End dim paths early, without bias.");
    d.toggle(&Render::multiscatter, "render.multiscatter", "Multiple scattering",
             "Give rough metal and glass back the light that scatters more than once in their surface.");
    d.number(&Render::clamp, "render.clamp", "Clamp", 0, 1e6,
             "The most radiance that indirect light adds at once, which trades fireflies for a darker "
             "picture; 0 is off.");
    return d.take();
  }();
  return fields;
}

const Fields<Settings::View>& Settings::View::fields() {
  static const Fields<View> fields = [] {
    using enum Invalidates;
    Declarations<View> d;
    d.number(&View::exposure, "view.exposure", "Exposure", -16, 16,
             "Brightens or darkens the picture, in stops. EXR and PFM files are not affected.")
        .flag("--exposure")
        .invalidates(kDisplay);
    d.toggle(&View::auto_exposure, "view.auto_exposure", "Auto exposure",
             "Brings the picture's typical luminance to middle grey; view.exposure is added to that.")
        .invalidates(kDisplay);
    d.number(&View::temperature, "view.temperature", "Temperature", 2000, 15000,
             "The light that is to look white, in kelvins: 2856 is a tungsten lamp, 6500 changes nothing, "
             "and more warms the picture.")
        .invalidates(kDisplay);
    d.number(&View::tint, "view.tint", "Tint", -100, 100,
             "Positive takes a green cast away, negative a magenta one; 30 is a Duv of 0.01.")
        .invalidates(kDisplay);
    d.choice(&View::tone_map, "view.tone_map", "Tone map", {"neutral", "agx", "aces", "linear"},
             "The curve from radiance to the screen: Khronos PBR Neutral, AgX, ACES, or none.")
        .flag("--tone-map")
        .invalidates(kDisplay);
    d.choice(&View::pass, "view.pass", "Show", {"color", "albedo", "normal", "depth", "samples", "cost"},
             "The picture, or each pixel's albedo, normal, depth, number of samples, or the BVH work of its "
             "camera ray.")
        .invalidates(kPicture);
    return d.take();
  }();
  return fields;
}

const Fields<Settings::Camera>& Settings::Camera::fields() {
  static const Fields<Camera> fields = [] {
    Declarations<Camera> d;
    d.vector(&Camera::eye, "camera.eye", "Eye", -kUnbounded, kUnbounded, "Where the camera is.")
        .flag("--eye");
    d.vector(&Camera::target, "camera.target", "Target", -kUnbounded, kUnbounded,
             "The point that the camera looks at.")
        .flag("--target");
    d.vector(&Camera::up, "camera.up", "Up", -kUnbounded, kUnbounded, "The direction of the picture's top.");
    d.number(&Camera::fov, "camera.fov", "Field of view", 0.001, 179, "Vertical, in degrees.").flag("--fov");
    d.number(
         &Camera::focal_length, "camera.focal_length", "Focal length", 0, 1e4,
         "In millimetres on a full-frame sensor, whose 24 mm are the picture's height. Unless it is 0, it "
         "takes the place of camera.fov.")
        .flag("--focal-length");
    d.toggle(&Camera::orthographic, "camera.orthographic", "Orthographic",
             "Parallel rays through the window that the field of view spans at the target.");
    d.number(&Camera::aperture, "camera.aperture", "Aperture", 0, 1e4,
             "Lens radius in scene units; 0 keeps everything sharp.");
    d.number(&Camera::f_stop, "camera.f_stop", "F-stop", 0, 1e4,
             "The focal length over the lens's diameter: 1.4 blurs much, 16 little. Unless it is 0, it takes "
             "the place of camera.aperture.")
        .flag("--f-stop");
    d.number(&Camera::focus_distance, "camera.focus_distance", "Focus distance", 0, 1e9,
             "In scene units; 0 focuses on the target.");
    d.number(&Camera::shift_x, "camera.shift_x", "Shift right", -48, 48,
             "Slides the picture to the right without turning the camera, in millimetres on the sensor.");
    d.number(&Camera::shift_y, "camera.shift_y", "Shift up", -48, 48,
             "Slides the picture up without tilting the camera, so that verticals stay parallel. 24 mm is "
             "its height.");
    d.number(&Camera::metres_per_unit, "camera.metres_per_unit", "Metres a unit", 1e-9, 1e9,
             "The real length of a scene unit, for the f-stop and for walking. It starts at the file's, or "
             "at a guess from the model's size.");
    d.number(&Camera::shutter, "camera.shutter", "Shutter", 0, 1,
             "The share of a frame's motion that blurs the picture. It starts at 0 in an animated scene.");
    return d.take();
  }();
  return fields;
}

const Fields<Settings::Env>& Settings::Env::fields() {
  static const Fields<Env> fields = [] {
    Declarations<Env> d;
    d.text(
         &Env::source, "env.source", "Environment",
         "An equirectangular .hdr or .exr file, a radiance R,G,B, or sky, studio, softboxes, strips or none.")
        .flag("--env")
        .suggest({"sky", "studio", "softboxes", "strips", "1,1,1", "none"})
        .path_if(is_environment_path);
    d.number(&Env::strength, "env.strength", "Strength", 0, 1e6, "Multiplies the environment's radiance.");
    d.number(&Env::rotation, "env.rotation", "Rotation", -360, 360,
             "Turns the environment about +Y, in degrees.");
    d.number(&Env::sun_elevation, "env.sun_elevation", "Sun elevation", 0, 90,
             "Of the built-in sky, in degrees above the horizon.");
    d.number(&Env::sun_azimuth, "env.sun_azimuth", "Sun azimuth", -360, 360,
             "Of the built-in sky, in degrees from +Z towards +X.");
    return d.take();
  }();
  return fields;
}

const Fields<Settings::Background>& Settings::Background::fields() {
  static const Fields<Background> fields = [] {
    Declarations<Background> d;
    d.text(&Background::source, "background.source", "Background",
           "What the camera sees behind the scene: env, a picture, a colour as linear R,G,B or #RRGGBB, or a "
           "gradient TOP:BOTTOM. Exposure and tone map change only env.")
        .flag("--background")
        .path_if(is_background_path);
    d.number(&Background::blur, "background.blur", "Blur", 0, 30,
             "Of the environment where the camera sees it, in degrees. Its light stays as it is.");
    return d.take();
  }();
  return fields;
}

const Fields<Settings::Ground>& Settings::Ground::fields() {
  static const Fields<Ground> fields = [] {
    Declarations<Ground> d;
    d.choice(&Ground::mode, "ground.mode", "Ground", {"off", "shadows", "matte", "glossy", "backdrop"},
             "A level plane that shows only the shadows cast on it, a matte or glossy floor, or a floor that "
             "curves up into a wall behind the scene.");
    d.number(&Ground::height, "ground.height", "Height", -kUnbounded, kUnbounded,
             "Of the ground along +Y, in scene units. It starts at the scene's lowest point.");
    d.color(&Ground::color, "ground.color", "Colour", "The albedo of a floor or backdrop.");
    d.number(&Ground::shadow, "ground.shadow", "Strength", 0, 3,
             "Of the shadows that a ground catches; 1 is as on a real floor.");
    d.number(&Ground::reflectance, "ground.reflectance", "Reflection", 0, 1,
             "The share of the light that a glossy floor mirrors, seen from above.");
    d.number(&Ground::roughness, "ground.roughness", "Roughness", 0.04, 1,
             "Of a glossy floor's reflections.");
    d.number(&Ground::fade, "ground.fade", "Fade", -1, 20,
             "Where the ground has faded into the background, in radii of the scene; 0 is endless. Negative "
             "fades a glossy floor, and any before a colour or picture.");
    d.number(&Ground::curve, "ground.curve", "Curve", 0.1, 10,
             "The radius of the backdrop's curve, in radii of the scene.");
    return d.take();
  }();
  return fields;
}

const Fields<Settings::Fog>& Settings::Fog::fields() {
  static const Fields<Fog> fields = [] {
    Declarations<Fog> d;
    d.number(&Fog::density, "fog.density", "Density", 0, 1e4, "Extinction per scene unit; 0 is clear air.");
    d.color(&Fog::albedo, "fog.albedo", "Albedo",
            "The share of the light that fog scatters rather than absorbs.");
    d.number(&Fog::anisotropy, "fog.anisotropy", "Anisotropy", -0.99, 0.99,
             "Negative scatters light back, positive forward.");
    d.number(&Fog::radius, "fog.radius", "Radius", 0, 1e9,
             "Of the sphere that the fog fills, in scene units; 0 takes the one around all the scene but its "
             "lamps.");
    d.vector(&Fog::center, "fog.center", "Centre", -kUnbounded, kUnbounded,
             "Of that sphere, if it has a radius.");
    return d.take();
  }();
  return fields;
}

const Fields<Settings::Scene>& Settings::Scene::fields() {
  static const Fields<Scene> fields = [] {
    using enum Invalidates;
    Declarations<Scene> d;
    d.choice(&Scene::look, "scene.look", "Look", {"none", "product", "dark", "daylight", "clay"},
             "A whole set-up of framing, lights, ground and background, which other parameters outrank. The "
             "viewer starts a lone model with product.")
        .flag("--look");
    d.number(&Scene::camera, "scene.camera", "File camera", -1, 1000,
             "Which of the file's cameras to start from; -1 frames the model.")
        .invalidates(kScene);
    d.text(&Scene::variant, "scene.variant", "Variant", "A material variant of the file, by name.")
        .invalidates(kScene);
    d.text(&Scene::animation, "scene.animation", "Animation", "An animation of the file, by name or number.")
        .invalidates(kScene);
    d.number(&Scene::time, "scene.time", "Time", -1, 1e6,
             "Seconds into the animation; negative is the rest pose.")
        .invalidates(kScene);
    d.number(&Scene::fps, "scene.fps", "Frame rate", 0.01, 1000,
             "An animation's frames a second. The shutter is open for camera.shutter of one frame.");
    return d.take();
  }();
  return fields;
}

Settings settings_from(const Params& params) {
  return {params.get<Settings::Render>(), params.get<Settings::View>(),       params.get<Settings::Camera>(),
          params.get<Settings::Env>(),    params.get<Settings::Background>(), params.get<Settings::Ground>(),
          params.get<Settings::Fog>(),    params.get<Settings::Scene>()};
}

double focal_length_of(const Settings::Camera& camera) {
  return camera.focal_length > 0 ? camera.focal_length
                                 : kSensorHeight / 2 / std::tan(glm::radians(camera.fov) / 2);
}

double f_stop_of(const Settings::Camera& camera) {
  if (camera.f_stop > 0 || camera.aperture == 0) return camera.f_stop;
  return focal_length_of(camera) / (2000 * camera.aperture * camera.metres_per_unit);
}

kernels::Camera camera_from(const Settings::Camera& camera, glm::dvec3 origin) {
  const double fov =
      camera.focal_length > 0
          ? std::min(glm::degrees(2 * std::atan(kSensorHeight / 2 / camera.focal_length)), 179.0)
          : camera.fov;
  const double aperture =
      camera.f_stop > 0
          ? std::min(focal_length_of(camera) / (2000 * camera.f_stop * camera.metres_per_unit), 1e9)
          : camera.aperture;
  return {.eye = camera.eye - origin,
          .target = camera.target - origin,
          .up = camera.up,
          .fov = static_cast<float>(fov),
          .orthographic = camera.orthographic,
          .aperture = static_cast<float>(aperture),
          .focus_distance = static_cast<float>(camera.focus_distance),
          .shutter = static_cast<float>(camera.shutter),
          .shift = glm::dvec2(camera.shift_x, camera.shift_y) / kSensorHeight};
}

void place_camera(const kernels::Camera& camera, glm::dvec3 origin, Params& params, Params::Layer layer) {
  params.set(&Settings::Camera::eye, scene::absolute(camera.eye, origin), layer);
  params.set(&Settings::Camera::target, scene::absolute(camera.target, origin), layer);
  params.set(&Settings::Camera::up, camera.up, layer);
}

Invalidates invalidated(const Settings& before, const Settings& after) {
  const auto in = [&]<class Group>(Group Settings::* group) {
    return invalidated(before.*group, after.*group, Group::fields());
  };
  return std::max({in(&Settings::render), in(&Settings::view), in(&Settings::camera), in(&Settings::env),
                   in(&Settings::background), in(&Settings::ground), in(&Settings::fog),
                   in(&Settings::scene)});
}

}  // namespace lucida::render
