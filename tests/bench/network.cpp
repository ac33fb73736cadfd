// Times the denoising network on the GPU at 1920x1080, and compares its picture with the library's.
#include "kernels/denoise/network.h"

#include <iostream>

#include "app/io/assimp/import_process.h"
#include "app/io/reading/load.h"
#include "app/render/renderer.h"
#include "app/render/scene_defaults.h"
#include "kernels/core/format.h"
#include "kernels/denoise/open_image_denoise.h"
#include "kernels/exec/timer.h"
#include "tests/support/relative_mse.h"

namespace lucida {
namespace {

using render::Settings;

constexpr ivec2 kSize{1920, 1080};
constexpr int kTimedRuns = 21;

ImageF image_of(const Device& device, View<const vec4> pixels) {
  ImageF image(kSize);
  image.pixels = download(device, pixels);
  return image;
}

ImageF by_library(const Device& gpu, const kernels::FilmView& film) {
  const std::vector<vec4> pixels = download(gpu, film.pixels);
  const std::vector<kernels::Aovs> aovs = download(gpu, film.aovs);
  kernels::OpenImageDenoise library{Device()};
  return image_of(Device(), library.run({{pixels.data(), pixels.size()}, {aovs.data(), aovs.size()}, kSize}));
}

void compare(const Device& gpu, const kernels::FilmView& film) {
  const ImageF expected = by_library(gpu, film);
  const kernels::unet::Weights weights = kernels::unet::read_weights(kernels::OidnLibrary().weights());
  const Buffer<vec4> picture(gpu, film.pixels.size);
  for (const std::size_t mebibytes : {512, 256, 64}) {
    kernels::unet::Network network(gpu, weights, mebibytes << 20);
    const double ms = median_ms(gpu, kTimedRuns, [&] { network.run(film, film.pixels, picture.view()); });
    std::cout << formatted("{} tiles in {} MiB: {:.2f} ms, {:.2f}% RMS\n", network.tile_count(), mebibytes,
                           ms, 100 * test::relative_rms(image_of(gpu, picture.view()), expected));
  }
}

void run(std::span<char*> arguments) {
  const Device gpu = Device::open("cuda");
  const scene::Scene scene = io::load_scene(arguments[0]);
  Params params;
  const std::array<Param, 4> given{&Settings::Env::source, &Settings::Camera::eye, &Settings::Camera::target,
                                   &Settings::Camera::fov};
  for (std::size_t i = 2; i < arguments.size(); ++i)
    params.set_value(given[i - 2], parse_value(*given[i - 2], arguments[i]));
  params.set(&Settings::Render::layers, true);
  render::apply_scene_defaults(scene::PosedScene(scene), 1.0F * kSize.x / kSize.y, params);
  render::Renderer renderer(gpu);
  renderer.sync(scene, {});
  renderer.configure(params, kSize);
  const int samples = std::stoi(arguments[1]);
  while (renderer.stats().samples < samples) renderer.advance(200, samples);
  const render::Picture noisy = renderer.final_picture(nullptr);
  compare(gpu, {noisy.pixels, noisy.aovs, kSize});
}

}  // namespace
}  // namespace lucida

int main(int count, char** arguments) {
  lucida::io::assimp::serve_if_import_process(count, arguments);
  if (count < 3 || count > 7) {
    std::cerr << "usage: bench_network MODEL SAMPLES [ENVIRONMENT [EYE TARGET FOV]]\n";
    return 2;
  }
  try {
    lucida::run({arguments + 1, arguments + count});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
