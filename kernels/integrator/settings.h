// How a picture is rendered, apart from its scene, camera and environment.
#pragma once

#include "kernels/camera/sampler.h"
#include "kernels/material/material.h"

namespace lucida::kernels {

/// A level plane, seen only from above.
struct Ground {
  /// In the order of the ground.mode parameter.
  enum class Mode : u32 {
    kOff,
    /// Looks like the background behind it, but for the shadows and the light that objects cast on it.
    kShadows,
    kMatte,
    kGlossy,
    /// Matte, and curves up into a wall behind the scene.
    kBackdrop
  };

  Mode mode = Mode::kOff;
  float height = 0;
  /// Of all but the ground that catches shadows.
  vec3 albedo{0.6F};
  /// Multiplies the difference that the scene makes to a ground that catches shadows.
  float shadow = 1;
  /// The glossy coat's reflectance seen from above, and its roughness.
  float reflectance = 0;
  float roughness = 0;
  // make_render_view() turns these two from radii of the scene into lengths, and works out the rest.
  /// How far from `centre` it has faded away. With 0 it is endless.
  float fade = 0;
  /// The radius of the backdrop's curve.
  float curve = 0;
  /// In X and Z: the middle of the scene, and the unit direction to the backdrop's wall.
  vec2 centre{0};
  vec2 back{0, -1};
  /// Along `back`, where the floor starts to rise.
  float curve_start = 0;
};

/// In the order of the render.caustics parameter.
enum class Caustics : u32 {
  /// Photons are traced if a trial finds that they pay.
  kAuto,
  kOn,
  /// Camera paths find what they can.
  kOff
};

struct IntegratorSettings {
  u32 seed = 0;
  /// The number of the picture's first sample, where several renders share a picture.
  u32 first_sample = 0;
  /// The picture is a frame of a moving one, and that number is the frame's.
  bool frame = false;
  SamplerKind sampler = SamplerKind::kSobol;
  /// Scattering events a path: 0 shows emitters only, 1 is direct light.
  int max_bounces = 32;
  bool light_sampling = true;
  bool roulette = true;
  /// Below 1, guided paths end sooner: each is cheaper and noisier.
  float roulette_scale = 1;
  /// Gives rough surfaces back the light that scatters more than once between their microfacets.
  bool multiscatter = true;
  /// The most that indirect light may add to a sample at once. Anything finite darkens the picture.
  float clamp = kInfinity;
  /// If not negative, every surface is opaque, flat-shaded and Lambertian with this albedo, and only the
  /// environment emits.
  float clay = -1;
  /// Clay follows the meshes' normals after all.
  bool smooth_clay = false;
  /// See SceneView::cutaway.
  bool cutaway = false;
  /// Keeps the AOVs for each pixel, which the denoiser needs.
  bool aovs = false;
  /// If positive, a region stops being sampled once its relative standard error is below this.
  float noise_threshold = 0;
  /// The camera does not see the environment, so the film holds premultiplied colour and alpha.
  bool transparent = false;
  /// Learns where light comes from, and sends more paths that way.
  bool path_guiding = true;
  Caustics caustics = Caustics::kAuto;
  Ground ground;
  Medium fog;
  /// The sphere that it fills, with the radius in w. If that is 0, RenderScene::subject.
  vec4 fog_sphere{0};

  LUCIDA_HD SamplerSettings sampling() const { return {sampler, seed, first_sample}; }
};

}  // namespace lucida::kernels
