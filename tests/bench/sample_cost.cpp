// bench_sample_cost DEVICE MODEL [KEY=VALUE...]: what a sample costs at 1920x1080, in long batches and short
// ones, under a memory limit, and with one small thing in the scene that needs more of the renderer.
#include <iostream>

#include <glm/ext/matrix_transform.hpp>

#include "app/io/assimp/import_process.h"
#include "app/render/renderer.h"
#include "app/render/scene_defaults.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"
#include "kernels/exec/timer.h"
#include "tests/support/scene_builder.h"

namespace lucida {
namespace {

using render::Settings;

constexpr int kRuns = 5;
/// Past the training of the guiding cache.
constexpr int kWarmSamples = 129;
/// For the better trees, which are built in the background.
constexpr double kSettlingMs = 1500;

class Trial {
 public:
  Trial(const Device& device, const std::string& model, Params params)
      : device_(device), size_(device.is_cuda() ? ivec2(1920, 1080) : ivec2(48, 27)), renderer_(device) {
    base_.scene = io::load_scene(model);
    render::apply_scene_defaults(scene::PosedScene(base_.scene), 16.0F / 9, params);
    settings_ = render::settings_from(params);

    // A ball a tenth as high as the picture, in its middle.
    Renderer probe(device);
    probe.sync(base_.scene, {});
    probe.configure(settings_, size_ / 3);
    const std::optional<Renderer::Pick> seen = probe.pick(vec2(size_) / 6.0F);
    if (!seen) throw Error("there is nothing in the middle of the picture");
    centre_ = mix(vec3(settings_.camera.eye), seen->position, 0.8F);
    radius_ = 0.08F * seen->distance * std::tan(glm::radians(static_cast<float>(settings_.camera.fov)) / 2);
    ball_ = base_.add(test::globe(32), test::matte(0.5F),
                      glm::scale(glm::translate(glm::mat4(1), centre_), vec3(radius_)));
  }

  void run() {
    start(base_, settings_);
    for (const Stopwatch clock; clock.ms() < kSettlingMs;) add(1);
    offline_ms_ = batch_ms(kLongBatch);
    report("offline", offline_ms_);
    report("a batch of one sample", batch_ms(1));
    report("a first sample, with its pilots", first_sample_ms());
    vary("1.5 GiB", [](auto&, Settings& s) { s.render.gpu_memory = 1.5; });
    vary("a ground", [](auto&, Settings& s) { s.ground.mode = kernels::Ground::Mode::kShadows; });
    vary("a sphere", [this](auto& b, auto&) {
      b.add_sphere(centre_ + vec3(0, 2.5F * radius_, 0), radius_, test::matte(0.5F));
    });
    vary("a moved object", [this](auto& b, auto&) { b.scene.nodes.edit(ball_).pose.move.y = radius_; });
    vary("a cut-out", [this](auto& b, auto&) { b.material(ball_).alpha_mode = kernels::AlphaMode::kMask; });
    vary("a clearcoat", [this](auto& b, auto&) { b.material(ball_).clearcoat = 1; });
  }

 private:
  using Renderer = render::Renderer;
  static constexpr int kLongBatch = 24;

  void add(int samples) {
    const int total = renderer_.stats().samples + samples;
    while (renderer_.stats().samples < total) renderer_.advance(kInfinity, total);
  }

  void start(const test::SceneBuilder& builder, const Settings& settings) {
    renderer_.sync(builder.scene, {});
    renderer_.configure(settings, size_);
    add(kWarmSamples);
  }

  double batch_ms(int samples) {
    return median_ms(device_, kRuns, [&] { add(samples); }) / samples;
  }

  double first_sample_ms() {
    Settings settings = settings_;
    return median_ms(device_, kRuns, [&] {
      ++settings.render.seed;
      renderer_.configure(settings, size_);
      add(1);
    });
  }

  void vary(const char* what, const std::function<void(test::SceneBuilder&, Settings&)>& change) {
    test::SceneBuilder builder = base_;
    Settings settings = settings_;
    change(builder, settings);
    start(builder, settings);
    report(formatted("offline, with {}", what), batch_ms(kLongBatch));
  }

  void report(const std::string& what, double ms) const {
    std::cout << formatted("{:<34}{:8.2f} ms a sample, {:.2f} times\n", what, ms, ms / offline_ms_)
              << std::flush;
  }

  Device device_;
  ivec2 size_;
  Renderer renderer_;
  test::SceneBuilder base_;
  Settings settings_;
  Id<scene::Node> ball_;
  vec3 centre_{0};
  float radius_ = 0;
  double offline_ms_ = 0;
};

Params params_from(std::span<char*> arguments) {
  const std::vector<Param> known = params_of<Settings::Render, Settings::Camera, Settings::Env>();
  Params params;
  for (const std::string_view argument : arguments) {
    const std::string_view key = argument.substr(0, argument.find('='));
    const auto param = std::ranges::find(known, key, [](Param p) { return std::string_view(p->key); });
    if (param == known.end() || key == argument) throw UsageError(formatted("'{}' sets nothing", argument));
    params.set_value(*param, parse_value(**param, argument.substr(key.size() + 1)));
  }
  return params;
}

}  // namespace
}  // namespace lucida

int main(int argc, char** argv) try {
  lucida::io::assimp::serve_if_import_process(argc, argv);
  if (argc < 3) throw lucida::UsageError("usage: bench_sample_cost DEVICE MODEL [KEY=VALUE...]");
  lucida::Trial(lucida::Device::open(argv[1]), argv[2], lucida::params_from({argv + 3, argv + argc})).run();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
