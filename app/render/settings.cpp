#include "app/base/builders.h"
#include "app/lab/pathtracer/pathtracer.h"

namespace lucida {

std::vector<ParamSpec> pathtracer_params() {
  using enum Invalidates;
  return {
      invalidating(kPicture, choice_param("view.pass", "Show", "color",
                                          {"color", "albedo", "normal", "depth", "samples", "cost"},
                                          "The picture, or each pixel's albedo, normal, depth, number of "
                                          "samples, or the BVH work of its camera ray.")),

      flagged("--eye", vector_param("camera.eye", "Eye", {0, 0, 5}, "Where the camera is.")),
      flagged("--target",
              vector_param("camera.target", "Target", vec3(0), "The point that the camera looks at.")),
      vector_param("camera.up", "Up", {0, 1, 0}, "The direction of the picture's top."),
      flagged("--fov", number_param("camera.fov", "Field of view", 40, 0.001, 179, "Vertical, in degrees.")),
      switch_param("camera.orthographic", "Orthographic", false,
                   "Parallel rays through the window that the field of view spans at the target."),
      number_param("camera.aperture", "Aperture", 0, 0, 1e4,
                   "Lens radius in scene units; 0 keeps everything sharp."),
      number_param("camera.focus_distance", "Focus distance", 0, 0, 1e9,
                   "In scene units; 0 focuses on the target."),
      number_param("camera.shutter", "Shutter", 1, 0, 1,
                   "The share of each object's motion that blurs the picture."),

      flagged("--env",
              text_param("env.source", "Environment", "none",
                         "An equirectangular .hdr or .exr file, a radiance R,G,B, or sky, studio or none.")),
      number_param("env.strength", "Strength", 1, 0, 1e6, "Multiplies the environment's radiance."),
      number_param("env.rotation", "Rotation", 0, -360, 360, "Turns the environment about +Y, in degrees."),
      number_param("env.sun_elevation", "Sun elevation", 38, 0, 90,
                   "Of the built-in sky, in degrees above the horizon."),
      number_param("env.sun_azimuth", "Sun azimuth", -50, -360, 360,
                   "Of the built-in sky, in degrees from +Z towards +X."),

      choice_param("ground.mode", "Ground", "off", {"off", "shadows", "matte"},
                   "An endless level plane that shows only the shadows cast on it, or is a matte floor."),
      number_param("ground.height", "Height", 0, ParamSpec{}.min, ParamSpec{}.max,
                   "Of the ground along +Y, in scene units. It starts at the scene's lowest point."),
      color_param("ground.color", "Colour", vec3(0.6F), 1, "The albedo of the matte ground."),

      flagged("--max-bounces",
              whole_param("render.max_bounces", "Bounces", 32, 0, 1024,
                          "Scattering events a path: 0 shows emitters only, 1 is direct light.")),
      flagged("--clay",
              number_param(
                  "render.clay", "Clay", -1, -1, 1,
                  "Unless it is negative, every surface is opaque, flat-shaded and matte with this albedo, "
                  "and only the environment emits.")),
      flagged("--denoise",
              invalidating(
                  kPicture,
                  choice_param("render.denoise", "Denoise", "off", {"off", "fast", "oidn"},
                               "fast blurs away the noise of a young picture and fades as it converges; oidn "
                               "gives the finished picture to Open Image Denoise instead."))),
      flagged("--noise-threshold",
              number_param(
                  "render.noise_threshold", "Noise threshold", 0, 0, 1,
                  "Stop sampling a region once its relative standard error is below this, such as 0.01; 0 "
                  "samples every pixel alike.")),
      switch_param("render.transparent", "Transparent", false,
                   "The environment lights the scene, but the background is left clear."),
      invalidating(
          kPicture,
          switch_param("render.layers", "EXR layers", false,
                       "Keep each pixel's albedo, normal and depth, which EXR files then hold as layers.")),
      choice_param("render.sampler", "Sampler", "sobol", {"sobol", "philox"},
                   "Scrambled Sobol points, or independent numbers from cuRAND's Philox."),
      whole_param("render.first_sample", "First sample", 0, 0, 1 << 30,
                  "The number of the first sample, where several renders share a picture."),
      switch_param("render.light_sampling", "Light sampling", true,
                   "Aim a shadow ray at a light at each bounce."),
      switch_param("render.guiding", "Path guiding", true,
                   "Learn where light comes from and send more paths that way, without bias."),
      switch_param("render.roulette", "Russian roulette", true, "End dim paths early, without bias."),
      switch_param(
          "render.multiscatter", "Multiple scattering", true,
          "Give rough metal and glass back the light that scatters more than once in their surface."),
      number_param("render.clamp", "Clamp", 0, 0, 1e6,
                   "The most radiance that indirect light adds at once, which trades fireflies for a darker "
                   "picture; 0 is off."),

      number_param("fog.density", "Density", 0, 0, 1e4,
                   "Extinction per scene unit, inside the scene's bounding sphere; 0 is clear air."),
      color_param("fog.albedo", "Albedo", vec3(0.9F), 1,
                  "The share of the light that fog scatters rather than absorbs."),
      number_param("fog.anisotropy", "Anisotropy", 0, -0.99, 0.99,
                   "Negative scatters light back, positive forward."),

      invalidating(kScene, whole_param("scene.camera", "File camera", 0, -1, 1000,
                                       "Which of the file's cameras to start from; -1 frames the model.")),
      invalidating(kScene,
                   text_param("scene.variant", "Variant", "", "A material variant of the file, by name.")),
      invalidating(kScene, text_param("scene.animation", "Animation", "",
                                      "An animation of the file, by name or number.")),
      invalidating(kScene, number_param("scene.time", "Time", -1, -1, 1e6,
                                        "Seconds into the animation; negative is the rest pose.")),
  };
}

}  // namespace lucida
