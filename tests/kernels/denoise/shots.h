// Films with AOVs for the denoisers' tests, rendered or made by hand, and a measure of their error.
#pragma once

#include "tests/kernels/integrator/stage.h"
#include "tests/support/relative_mse.h"

namespace lucida::test {

/// A film and its AOVs in host memory.
struct Shot {
  ImageF image;
  std::vector<kernels::Aovs> aovs;
  bool transparent = false;

  /// Gives `use` the shot in `device`'s memory, and downloads the picture that it returns.
  template <class Use>
  ImageF through(const Device& device, const Use& use) const {
    const Buffer<vec4> pixels(device, image.pixels);
    const Buffer<kernels::Aovs> uploaded(device, aovs);
    ImageF result(image.size);
    result.pixels =
        download(device, use(kernels::FilmView{pixels.view(), uploaded.view(), image.size, transparent}));
    return result;
  }

  ImageF denoised(const Device& device) const {
    kernels::Denoiser denoiser;
    return through(device, [&](const kernels::FilmView& film) { return denoiser.run(device, film); });
  }
};

inline Shot shoot(const Device& device, Stage stage, int samples) {
  stage.settings.aovs = true;
  render::DeviceScene scene(device);
  scene.sync(stage.scene, {});
  const kernels::EnvironmentMap sky = stage.sky_map.pixels.empty()
                                          ? kernels::EnvironmentMap(stage.sky)
                                          : kernels::EnvironmentMap(device, stage.sky_map);
  kernels::PathTracer tracer(device);
  tracer.start(make_render_view(scene.view(), stage.camera, stage.size, sky.view(), stage.settings),
               scene.accelerator());
  while (tracer.samples() < samples) tracer.advance(kInfinity, samples);
  Shot shot{ImageF(stage.size), download(device, tracer.aovs()), stage.settings.transparent};
  shot.image.pixels = download(device, tracer.film());
  return shot;
}

/// A white wall 5 away, whose pixels have these means, from this many samples of this variance.
inline Shot wall(const ImageF& means, float samples, float variance) {
  Shot shot{means};
  for (const vec4 mean : means.pixels) {
    shot.aovs.push_back({.albedo = vec3(1),
                         .depth = 5,
                         .normal = {0, 0, 1},
                         .moment = sqr(average(mean)) + variance,
                         .samples = samples});
  }
  return shot;
}

inline double alpha_mse(const ImageF& image, const ImageF& reference) {
  double sum = 0;
  for (std::size_t i = 0; i < image.pixels.size(); ++i) sum += sqr(image.pixels[i].w - reference.pixels[i].w);
  return sum / static_cast<double>(image.pixels.size());
}

/// A checked wall and a ball under a lamp that only chance finds.
inline Stage noisy_room() {
  Stage stage{.camera = {.fov = 30},
              .settings = {.max_bounces = 2, .light_sampling = false, .path_guiding = false},
              .size = {64, 64}};
  Image8 checks({2, 2}, {240, 80, 60, 255});
  checks.at(0, 0) = checks.at(1, 1) = {200, 200, 200, 255};
  kernels::Material checked = matte(1);
  checked.set_map(kernels::kBaseColorMap,
                  stage.add_texture(checks, {.nearest = true, .transform = {8, 0, 0, 8, 0, 0}}));
  stage.add_sheet(-1, 4, checked);
  stage.add_sphere({}, 0.6F, matte(0.7F));
  stage.add_sphere({3, 4, 4}, 2.5F, lamp(8));
  return stage;
}

/// A ball and its soft shadow against a clear background, with sky in the top rows.
inline Stage ball_on_clear_ground() {
  Stage stage{
      .camera = {.eye = {0, 1, 6}, .fov = 40},
      .settings = {.max_bounces = 2, .transparent = true, .ground = {kernels::Ground::Mode::kShadows, -1}},
      .sky = vec3(1),
      .size = {64, 64}};
  stage.add_sphere({}, 1, matte(0.2F));
  return stage;
}

}  // namespace lucida::test
