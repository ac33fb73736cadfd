#include "app/demos/pathtracer/pathtracer.h"

namespace lucida {
namespace {

ParamSpec number(std::string key, std::string label, double value, double min, double max, std::string help) {
  return {.key = std::move(key),
          .label = std::move(label),
          .default_value = value,
          .min = min,
          .max = max,
          .logarithmic = min >= 0 && max >= 1000,
          .help = std::move(help)};
}

ParamSpec typed(ParamType type, std::string key, std::string label, ParamValue value, std::string help) {
  return {.key = std::move(key),
          .label = std::move(label),
          .type = type,
          .default_value = std::move(value),
          .help = std::move(help)};
}

ParamSpec toggle(std::string key, std::string label, bool value, std::string help) {
  return typed(ParamType::kBool, std::move(key), std::move(label), value, std::move(help));
}

ParamSpec within(double min, double max, ParamSpec spec) {
  spec.min = min;
  spec.max = max;
  spec.logarithmic = min >= 0 && max >= 1000;
  return spec;
}

ParamSpec flagged(std::string flag, ParamSpec spec) {
  spec.flag = std::move(flag);
  return spec;
}

ParamSpec reloads(ParamSpec spec) {
  spec.invalidates = Invalidates::kScene;
  return spec;
}

}  // namespace

std::vector<ParamSpec> pathtracer_params() {
  using enum ParamType;
  using std::int64_t;
  using std::string;
  ParamSpec sampler = typed(kChoice, "render.sampler", "Sampler", string("sobol"),
                            "Scrambled Sobol points, or independent numbers from cuRAND's Philox.");
  sampler.choices = {"sobol", "philox"};
  ParamSpec denoise = typed(kChoice, "render.denoise", "Denoise", string("off"),
                            "fast blurs away the noise of a young picture, keeps its edges and textures, and "
                            "fades as it converges.");
  denoise.choices = {"off", "fast"};
  return {
      flagged("--eye", typed(kVec3, "camera.eye", "Eye", vec3(0, 0, 5), "Where the camera is.")),
      flagged("--target",
              typed(kVec3, "camera.target", "Target", vec3(0), "The point that the camera looks at.")),
      typed(kVec3, "camera.up", "Up", vec3(0, 1, 0), "The direction of the picture's top."),
      flagged("--fov", number("camera.fov", "Field of view", 40, 0.001, 179, "Vertical, in degrees.")),
      toggle("camera.orthographic", "Orthographic", false,
             "Parallel rays through the window that the field of view spans at the target."),
      number("camera.aperture", "Aperture", 0, 0, 1e4,
             "Lens radius in scene units; 0 keeps everything sharp."),
      number("camera.focus_distance", "Focus distance", 0, 0, 1e9,
             "In scene units; 0 focuses on the target."),
      number("camera.shutter", "Shutter", 1, 0, 1,
             "The share of each object's motion that blurs the picture."),

      flagged("--env",
              typed(kText, "env.source", "Environment", string("none"),
                    "An equirectangular .hdr or .exr file, a radiance R,G,B, or sky, studio or none.")),
      number("env.strength", "Strength", 1, 0, 1e6, "Multiplies the environment's radiance."),
      number("env.rotation", "Rotation", 0, -360, 360, "Turns the environment about +Y, in degrees."),
      number("env.sun_elevation", "Sun elevation", 38, 0, 90,
             "Of the built-in sky, in degrees above the horizon."),
      number("env.sun_azimuth", "Sun azimuth", -50, -360, 360,
             "Of the built-in sky, in degrees from +Z towards +X."),

      flagged("--max-bounces",
              within(0, 1024,
                     typed(kInt, "render.max_bounces", "Bounces", int64_t{32},
                           "Scattering events a path: 0 shows emitters only, 1 is direct light."))),
      flagged("--clay", number("render.clay", "Clay", 0, 0, 1,
                               "Once set, every surface is opaque, flat-shaded and matte with this albedo, "
                               "and only the environment emits.")),
      flagged("--denoise", denoise),
      sampler,
      toggle("render.light_sampling", "Light sampling", true, "Aim a shadow ray at a light at each bounce."),
      toggle("render.roulette", "Russian roulette", true, "End dim paths early, without bias."),
      toggle("render.multiscatter", "Multiple scattering", true,
             "Give rough metal and glass back the light that scatters more than once in their surface."),
      number("render.clamp", "Clamp", 0, 0, 1e6,
             "The most radiance that indirect light adds at once, which trades fireflies for a darker "
             "picture; 0 is off."),

      number("fog.density", "Density", 0, 0, 1e4,
             "Extinction per scene unit, inside the scene's bounding sphere; 0 is clear air."),
      within(0, 1,
             typed(kColor, "fog.albedo", "Albedo", vec3(0.9F),
                   "The share of the light that fog scatters rather than absorbs.")),
      number("fog.anisotropy", "Anisotropy", 0, -0.99, 0.99,
             "Negative scatters light back, positive forward."),

      reloads(within(-1, 1000,
                     typed(kInt, "scene.camera", "File camera", int64_t{0},
                           "Which of the file's cameras to start from; -1 frames the model."))),
      reloads(typed(kText, "scene.variant", "Variant", string(), "A material variant of the file, by name.")),
      reloads(typed(kText, "scene.animation", "Animation", string(),
                    "An animation of the file, by name or number.")),
      reloads(number("scene.time", "Time", -1, -1, 1e6,
                     "Seconds into the animation; negative is the rest pose.")),
  };
}

}  // namespace lucida
