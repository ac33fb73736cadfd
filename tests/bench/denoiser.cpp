// Measures the fast denoiser on the staircase and the kitchen: its error at 4 samples a pixel and during a
// camera move, and its time. Writes the pictures that it judged.
#include "kernels/denoise/denoiser.h"

#include <filesystem>
#include <iostream>

#include "app/io/image/image_io.h"
#include "app/render/develop.h"
#include "app/render/renderer.h"
#include "app/render/scene_defaults.h"
#include "kernels/core/format.h"
#include "kernels/exec/timer.h"
#include "tests/support/relative_mse.h"

namespace lucida {
namespace {

namespace fs = std::filesystem;
using test::relative_mse;

constexpr int kMovingFrames = 16;
constexpr int kTimedRuns = 9;

struct Setup {
  fs::path data;
  fs::path pictures;
  Device device;
  ivec2 size;
  int reference_samples;
};

struct Room {
  std::string name;
  vec3 eye;
  vec3 target;
  double fov;
  std::string environment;
};

ImageF halved(const ImageF& image) {
  ImageF half(image.size / 2);
  for (int y = 0; y < 2 * half.size.y; ++y) {
    for (int x = 0; x < 2 * half.size.x; ++x) half.at(x / 2, y / 2) += 0.25F * image.at(x, y);
  }
  return half;
}

class Trial {
 public:
  Trial(const Setup& setup, const Room& room)
      : setup_(setup), room_(room), size_(setup.size), renderer_(setup.device) {
    const fs::path file = setup.data / "scenes" / room.name / (room.name + ".gltf");
    const scene::Scene scene = io::load_scene(file);
    renderer_.sync(scene, {});
    Params params;
    params.set(&render::Settings::Camera::eye, room.eye);
    params.set(&render::Settings::Camera::target, room.target);
    params.set(&render::Settings::Camera::fov, room.fov);
    if (!room.environment.empty())
      params.set(&render::Settings::Env::source, (setup.data / room.environment).string());
    render::apply_scene_defaults(scene::PosedScene(scene),
                                 static_cast<float>(setup.size.x) / static_cast<float>(setup.size.y), params);
    settings_ = render::settings_from(params);
  }

  void run() {
    settings_.render.seed = 1;
    render(setup_.reference_samples);
    const ImageF reference = keep(renderer_.picture(), "reference");
    settings_.render.seed = 0;

    settings_.render.layers = true;
    render(4);
    const double raw = relative_mse(keep(renderer_.picture(), "off"), reference);
    const double ms = filter_ms(renderer_.picture(), nullptr);
    kernels::DenoiserHistory history;
    const double moving_ms = filter_ms(renderer_.picture(), &history);
    settings_.render.denoise = render::Denoise::kFast;
    renderer_.configure(settings_, size_);
    const double fast = relative_mse(keep(renderer_.final_picture(nullptr), "fast"), reference);
    std::cout << formatted(
        "{}, 4 samples: error {:.3g} off, {:.3g} fast, {:.1f} times less; {:.2f} ms, {:.2f} with history\n",
        room_.name, raw, fast, raw / fast, ms, moving_ms);

    glide();
    const double with = relative_mse(keep(renderer_.picture(), "moving"), halved(reference));
    const double without =
        relative_mse(keep(renderer_.final_picture(nullptr), "moving-alone"), halved(reference));
    std::cout << formatted("{}, moving: error {:.3g} without history, {:.3g} with\n", room_.name, without,
                           with);
  }

 private:
  void render(int samples) {
    renderer_.configure(settings_, size_);
    while (renderer_.stats().samples < samples) renderer_.advance(200, samples);
  }

  /// As the viewer moves: one sample a frame at half the size. It ends at the room's view.
  void glide() {
    size_ /= 2;
    for (int left = kMovingFrames - 1; left >= 0; --left) {
      settings_.camera.eye = room_.eye + vec3(0.01F * static_cast<float>(left), 0, 0);
      settings_.render.seed = 2 + left;
      render(1);
      renderer_.picture();
    }
  }

  double filter_ms(const render::Picture& raw, kernels::DenoiserHistory* history) const {
    kernels::Denoiser denoiser;
    const auto filter = [&] {
      if (history != nullptr) history->move_to(render::camera_from(settings_.camera));
      denoiser.run(setup_.device, {raw.pixels, raw.aovs, raw.size}, history);
    };
    filter();
    return median_ms(setup_.device, kTimedRuns, filter);
  }

  ImageF keep(const render::Picture& picture, const std::string& label) const {
    io::write_image(setup_.pictures / formatted("{}-{}.jpg", room_.name, label),
                    developed_picture(setup_.device, picture, settings_.view));
    ImageF image(picture.size);
    image.pixels = download(setup_.device, picture.pixels);
    return image;
  }

  const Setup& setup_;
  const Room& room_;
  render::Settings settings_;
  ivec2 size_;
  render::Renderer renderer_;
};

}  // namespace
}  // namespace lucida

int main(int count, char** arguments) {
  using namespace lucida;
  if (count != 6) {
    std::cerr << "usage: bench_denoiser DATA_FOLDER PICTURE_FOLDER DEVICE WIDTHxHEIGHT REFERENCE_SAMPLES\n";
    return 2;
  }
  try {
    const Setup setup{arguments[1], arguments[2], Device::open(arguments[3]), parse_size(arguments[4]),
                      std::stoi(arguments[5])};
    fs::create_directories(setup.pictures);
    for (const Room& room :
         {Room{"staircase", {0.0324, 1.5267, 4.882}, {-0.0188, 1.8286, -1.8113}, 45},
          Room{"kitchen", {1.211, 1.805, 3.852}, {0.773, 1.763, 2.954}, 36, "env/noon_grass_1k.hdr"}}) {
      Trial(setup, room).run();
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
