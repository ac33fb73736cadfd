// Flies through the kitchen and the staircase at walking speed, as the viewer would but with no window, and
// measures the time, error and flicker of the frames against converged references.
#include <algorithm>
#include <filesystem>
#include <iostream>
#include <map>

#include "app/io/image/image_io.h"
#include "app/render/develop.h"
#include "app/render/frame_pacer.h"
#include "app/render/renderer.h"
#include "app/render/scene_defaults.h"
#include "kernels/core/format.h"
#include "kernels/exec/timer.h"
#include "tests/support/relative_mse.h"

namespace lucida {
namespace {

namespace fs = std::filesystem;
using render::Denoise;
using test::relative_mse;

/// A lap takes two seconds at 60 frames a second.
constexpr int kFrames = 120;
/// Frames before the lap, in which the pacer settles.
constexpr int kRunUp = 30;
constexpr int kSavedFrames = 3;
/// In metres: 1.4 a second.
constexpr float kRadius = 2.8F / (2 * kPi);
/// The head turns this many radians to either side.
constexpr float kGlance = 0.15F;

struct Setup {
  fs::path data;
  fs::path pictures;
  Device device;
  ivec2 size;
  int reference_samples;
  /// This many pairs of frames of the lap are judged. The last frame is the room's own view.
  int judged;
  std::vector<double> budgets_ms;
};

struct Room {
  std::string name;
  vec3 eye;
  vec3 target;
  double fov;
  std::string environment;
};

/// The mean square of the change in each pixel's relative error from one frame to the next, halved. It equals
/// their relative_mse() if their errors are independent, and is 0 if those stay put.
double flicker(const ImageF& before, const ImageF& now, const ImageF& right_before, const ImageF& right) {
  const auto error = [](vec3 found, vec3 wanted) { return (found - wanted) / sqrt(wanted * wanted + 0.01F); };
  double sum = 0;
  for (std::size_t i = 0; i < now.pixels.size(); ++i) {
    const vec3 change =
        error(now.pixels[i], right.pixels[i]) - error(before.pixels[i], right_before.pixels[i]);
    sum += average(change * change) / 2;
  }
  return sum / static_cast<double>(now.pixels.size());
}

class Flight {
 public:
  Flight(const Setup& setup, const Room& room)
      : setup_(setup),
        room_(room),
        scene_(io::load_scene(setup.data / "scenes" / room.name / (room.name + ".gltf"))),
        renderer_(setup.device) {
    renderer_.sync(scene_, {});
    Params params;
    params.set(&render::Settings::Camera::eye, room.eye);
    params.set(&render::Settings::Camera::target, room.target);
    params.set(&render::Settings::Camera::fov, room.fov);
    if (!room.environment.empty())
      params.set(&render::Settings::Env::source, (setup.data / room.environment).string());
    render::apply_scene_defaults(scene::PosedScene(scene_),
                                 static_cast<float>(setup.size.x) / static_cast<float>(setup.size.y), params);
    settings_ = render::settings_from(params);
    for (int n = 1; n <= setup.judged; ++n) {
      const int frame = n * kFrames / setup.judged;
      for (const int judged : {frame - 1, frame}) references_[judged] = reference(judged);
    }
  }

  /// For comparison, stills of the last frame's view.
  void stills() {
    for (const auto& [name, denoise] :
         {std::pair("off", Denoise::kOff), {"fast", Denoise::kFast}, {"oidn", Denoise::kOidn}}) {
      render::Settings settings = at(kFrames);
      settings.render.denoise = denoise;
      settings.render.seed = 2 + static_cast<int>(denoise);
      renderer_.configure(settings, setup_.size);
      std::cout << formatted("{}, a still with denoise={}:", room_.name, name);
      for (const int samples : {1, 4, 16}) {
        sample(samples);
        std::cout << formatted("  {} samples {:.3g}", samples, last_error(renderer_.final_picture(nullptr)));
      }
      std::cout << '\n';
    }
  }

  /// Flies a lap with this much time a frame, and then comes to rest.
  void fly(double budget_ms) {
    render::FramePacer pacer(budget_ms);
    std::vector<double> times;
    std::vector<double> errors;
    std::vector<double> flickers;
    double paths = 0;
    ImageF before;
    for (int frame = 1 - kRunUp; frame <= kFrames; ++frame) {
      const render::FramePlan plan(setup_.device, setup_.size, pacer.divider(), pacer.extra_paths());
      const double paths_a_pixel = (1.0 + pacer.extra_paths()) / (pacer.divider() * pacer.divider());
      const Stopwatch watch;
      renderer_.configure_frame(at(frame), plan.size, plan.quality);
      sample(1);
      const render::Picture picture = renderer_.picture();
      setup_.device.synchronize();
      const double ms = watch.ms();
      pacer.finished(ms);
      if (frame < 1) continue;
      times.push_back(ms);
      paths += paths_a_pixel / kFrames;
      if (frame > kFrames - kSavedFrames) save(picture, formatted("{}ms-{}", budget_ms, frame));
      if (!references_.contains(frame) || picture.size != setup_.size) continue;
      ImageF now = image_of(picture);
      errors.push_back(relative_mse(now, references_[frame]));
      if (references_.contains(frame - 1) && before.size == now.size) {
        flickers.push_back(flicker(before, now, references_[frame - 1], references_[frame]));
      }
      before = std::move(now);
    }
    std::ranges::sort(times);
    std::cout << formatted(
        "{}, {} ms a frame: {:.2f} paths a pixel, median {:.1f} ms, 95th percentile {:.1f} ms\n", room_.name,
        budget_ms, paths, times[kFrames / 2], times[kFrames * 95 / 100]);
    report("error", errors);
    report("flicker", flickers);
    report("at rest, from 1 to 32 samples", rest());
  }

 private:
  static void report(const char* what, const std::vector<double>& values) {
    std::cout << "  " << what << ':';
    for (const double value : values) std::cout << formatted(" {:.3g}", value);
    std::cout << (values.empty() ? " no frame had the full size\n" : "\n") << std::flush;
  }

  std::vector<double> rest() {
    std::vector<double> errors;
    renderer_.configure(at(kFrames), setup_.size);
    for (int samples = 1; samples <= 32; samples *= 2) {
      sample(samples);
      errors.push_back(last_error(renderer_.picture()));
    }
    return errors;
  }

  double last_error(const render::Picture& picture) const {
    return relative_mse(image_of(picture), references_.at(kFrames));
  }

  /// The path is a circle that lies ahead of the room's view, so it goes forwards, sideways and back.
  render::Settings at(int frame) const {
    const float angle = 2 * kPi * static_cast<float>(frame % kFrames) / kFrames;
    const vec3 up(0, 1, 0);
    const vec3 gaze = room_.target - room_.eye;
    const vec3 ahead = normalize(vec3(gaze.x, 0, gaze.z));
    render::Settings settings = settings_;
    settings.render.denoise = Denoise::kFast;
    settings.camera.eye += kRadius * ((1 - std::cos(angle)) * ahead + std::sin(angle) * cross(ahead, up));
    settings.camera.target = vec3(settings.camera.eye) + gaze + kGlance * std::sin(angle) * cross(up, gaze);
    return settings;
  }

  void sample(int samples) {
    while (renderer_.stats().samples < samples) renderer_.advance(200, samples);
  }

  ImageF reference(int frame) {
    render::Settings settings = at(frame);
    settings.render.denoise = Denoise::kOff;
    settings.render.seed = 1;
    renderer_.configure(settings, setup_.size);
    sample(setup_.reference_samples);
    if (frame == kFrames) save(renderer_.picture(), "reference");
    return image_of(renderer_.picture());
  }

  ImageF image_of(const render::Picture& picture) const {
    ImageF image(picture.size);
    image.pixels = download(setup_.device, picture.pixels);
    return image;
  }

  void save(const render::Picture& picture, const std::string& label) const {
    io::write_image(setup_.pictures / formatted("{}-{}.jpg", room_.name, label),
                    developed_picture(setup_.device, picture, settings_.view));
  }

  const Setup& setup_;
  const Room& room_;
  scene::Scene scene_;
  render::Settings settings_;
  render::Renderer renderer_;
  /// By frame.
  std::map<int, ImageF> references_;
};

}  // namespace
}  // namespace lucida

int main(int count, char** arguments) {
  using namespace lucida;
  if (count < 8) {
    std::cerr << "usage: bench_fly DATA_FOLDER PICTURE_FOLDER DEVICE WIDTHxHEIGHT REFERENCE_SAMPLES "
                 "JUDGED_PAIRS FRAME_MS...\n";
    return 2;
  }
  try {
    Setup setup{arguments[1],
                arguments[2],
                Device::open(arguments[3]),
                parse_size(arguments[4]),
                std::stoi(arguments[5]),
                std::stoi(arguments[6])};
    fs::create_directories(setup.pictures);
    for (int i = 7; i < count; ++i) setup.budgets_ms.push_back(std::stod(arguments[i]));
    for (const Room& room :
         {Room{"kitchen", {1.211, 1.805, 3.852}, {0.773, 1.763, 2.954}, 36, "env/noon_grass_1k.hdr"},
          Room{"staircase", {0.0324, 1.5267, 4.882}, {-0.0188, 1.8286, -1.8113}, 45}}) {
      Flight flight(setup, room);
      flight.stills();
      for (const double budget_ms : setup.budgets_ms) flight.fly(budget_ms);
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
