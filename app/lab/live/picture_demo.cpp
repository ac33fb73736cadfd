#include "app/lab/live/picture_demo.h"

#include <bit>

#include "app/lab/all_params.h"
#include "app/lab/demos/memory_check.h"
#include "app/lab/demos/table.h"
#include "app/lab/live/loaded_kernel.h"
#include "app/lab/live/picture_kernel.h"
#include "app/lab/live/ray_scene.h"
#include "app/lab/registry.h"
#include "app/render/scene_defaults.h"
#include "kernels/camera/lens.h"
#include "kernels/core/format.h"

namespace lucida::lab::live {
namespace {

/// Sharing a smaller allocation would share its neighbours too.
constexpr std::size_t kSharedPixels = (2 << 20) / sizeof(vec4);
constexpr int kMostStepsAtOnce = 256;

class PictureDemo final : public Demo {
 public:
  explicit PictureDemo(Device device) : device_(std::move(device)) {}

  void sync(const std::shared_ptr<PictureKernel>& kernel, const scene::Scene& scene,
            const scene::Time& time) override {
    if (std::exchange(kernel_, kernel) != kernel) {
      restart();
      step_ms_ = kInfinity;
      if (runnable()) call(program_message("load", kernel_->program()));
    }
    if (!runnable() || !directives().uses_scene) return;
    if (posed_ && posed_->scene() == scene && posed_->time() == time) return;
    posed_.emplace(scene, time);
    restart();
    call(scene_message(*posed_));
  }

  void reset(const DemoInput& next) override {
    const int frame = next.params[&PictureSettings::frame];
    const bool goes_on = evolves() && next.size == input().size && frame + 1 >= steps_;
    if (!goes_on) restart();
    stats_ = {};
  }

  render::Stats advance(double budget_ms, int max_samples) override {
    if (!runnable()) {
      stats_.samples = 1;
      return stats_;
    }
    if (pixel_count(input().size) > pixels_.size()) share_memory(pixel_count(input().size));
    lucida_picture_data::Frame frame =
        frame_for(input(), posed_ && directives().uses_scene ? posed_->scene().origin : glm::dvec3(0));
    const int wanted = refines() ? max_samples : evolves() ? frame.frame + 1 : 1;
    const int count = std::min(
        wanted - steps_, static_cast<int>(std::clamp<double>(budget_ms / step_ms_, 1, kMostStepsAtOnce)));
    frame.accumulates = refines();
    if (refines()) frame.sample = steps_;
    if (evolves()) frame.frame = steps_;
    if (count > 0) draw(frame, count);
    stats_.samples = refines() ? steps_ : steps_ >= wanted ? 1 : 0;
    return stats_;
  }

  render::Stats stats() const override { return stats_; }
  bool refines() const override { return runnable() && directives().accumulates; }
  bool has_previews() const override { return runnable() && !evolves(); }

  render::Picture picture() override {
    if (runnable()) return {{pixels_.data(), pixel_count(input().size)}, input().size, refines()};
    blank_.reserve(device_, pixel_count(input().size));
    blank_.zero();
    return {{blank_.data(), pixel_count(input().size)}, input().size, false};
  }

 private:
  bool runnable() const { return kernel_ && device_.is_cuda(); }
  const Directives& directives() const { return kernel_->program().directives; }
  /// Each frame is made from the one before.
  bool evolves() const { return runnable() && directives().uses_previous; }

  void restart() {
    steps_ = 0;
    stats_ = {};
  }

  /// After an exception the worker has lost all that it was sent, and this demo is of no further use.
  Message call(const Message& request) {
    if (const std::optional<KernelFailure> failure = kernel_->record().failure) throw KernelFailure(*failure);
    if (!worker_) worker_.emplace(device_.id());
    const auto keep_output = [this] {
      std::string printed = worker_->take_output();
      if (!printed.empty())
        kernel_->note([&](PictureKernel::Record& record) { record.printed = std::move(printed); });
    };
    try {
      Message reply = worker_->call(request, input().params[&BenchSettings::time_limit]);
      keep_output();
      return reply;
    } catch (const KernelFailure& failure) {
      const std::string message = formatted("{}: {}", kernel_->program().source.name(), failure.what());
      keep_output();
      kernel_->note([&](PictureKernel::Record& record) { record.failure.emplace(failure.kind, message); });
      throw KernelFailure(failure.kind, message);
    }
  }

  void share_memory(std::size_t count) {
    blank_ = {};
    call({{{"job", "share"}}});
    pixels_ = {};
    // The worker has two more.
    require_memory(device_, 3.0 * sizeof(vec4) * static_cast<double>(count));
    pixels_ = Buffer<vec4>(device_, ceil_div(count, kSharedPixels) * kSharedPixels);
    cudaIpcMemHandle_t handle{};
    LUCIDA_CUDA(cudaIpcGetMemHandle(&handle, pixels_.data()));
    call({{{"job", "share"}}, {blob_of<cudaIpcMemHandle_t>({&handle, 1})}});
  }

  void draw(const lucida_picture_data::Frame& frame, int count) {
    const std::map<std::string, double> given = parse_sliders(input().params[&PictureSettings::sliders]);
    std::vector<u32> values;
    for (const Slider& slider : directives().sliders) {
      const double value = slider_value(slider, given);
      values.push_back(slider.type == Slider::Type::kFloat
                           ? float_bits(static_cast<float>(value))
                           : static_cast<u32>(static_cast<std::int64_t>(value)));
    }
    const Message reply = call({{{"job", "draw"}, {"first", steps_ == 0}, {"count", count}},
                                {blob_of(std::span(&frame, 1)), blob_of<u32>(values)}});
    const double ms = reply.fields.at("ms");
    steps_ += count;
    step_ms_ = ms / count;
    stats_.render_ms += ms;
    stats_.stages = {{"kernel", step_ms_}};
    kernel_->note(
        [&](PictureKernel::Record& record) { record.frame = evolves() ? steps_ - 1 : frame.frame; });
  }

  Device device_;
  std::shared_ptr<PictureKernel> kernel_;
  /// The scene that the worker has.
  std::optional<scene::PosedScene> posed_;
  Buffer<vec4> pixels_;
  Buffer<vec4> blank_;
  /// After `pixels_`, so that it has ended when they are freed.
  std::optional<Worker> worker_;
  /// Launches since the previous frame was cleared.
  int steps_ = 0;
  double step_ms_ = kInfinity;
  render::Stats stats_;
};

}  // namespace

lucida_picture_data::Frame frame_for(const DemoInput& input, glm::dvec3 origin) {
  const auto settings = input.params.get<PictureSettings>();
  const kernels::Camera camera = render::camera_from(input.params, origin);
  const kernels::Lens lens(camera, input.size, vec3(0));
  const vec3 forward = normalize(camera.target - camera.eye);
  const auto ramp = [&](const auto& of_ray) {
    const vec2 size = input.size;
    const auto at = [&](float x, float y) { return of_ray(lens.pinhole_ray({x, y})); };
    return lucida_picture_data::Ramp{std::bit_cast<float3>(at(0, 0)),
                                     std::bit_cast<float3>((at(size.x, 0) - at(0, 0)) / size.x),
                                     std::bit_cast<float3>((at(0, size.y) - at(0, 0)) / size.y)};
  };
  return {.width = input.size.x,
          .height = input.size.y,
          .frame = settings.frame,
          .seed = static_cast<unsigned>(input.params[&render::Settings::Render::seed]),
          .pressed = settings.mouse.z > 0,
          .mouse = {settings.mouse.x, settings.mouse.y},
          .ray_origin = ramp([](const Ray& ray) { return ray.origin; }),
          .ray_direction =
              ramp([forward](const Ray& ray) { return ray.direction / dot(ray.direction, forward); })};
}

RaceResult time_picture(const Program& program, const Device& device, DemoInput input,
                        const scene::Scene& scene) {
  RaceResult result = unraced(program, device);
  if (!device.is_cuda() || !program.compiled()) return result;
  render::VariantResult& row = result.row;
  const auto kernel = std::make_shared<PictureKernel>(std::make_shared<const Program>(program));
  try {
    PictureDemo demo(device);
    demo.sync(kernel, scene, render::time_from(input.params));
    for (int run = 0; run <= input.params[&BenchSettings::runs]; ++run) {
      input.params.set(&PictureSettings::frame, run);
      demo.configure(input.params, input.size);
      const render::Stats stats = demo.advance(0, 1);
      if (run > 0) row.runs_ms.push_back(stats.stages.at(0).ms);
    }
    row.median_ms = median_of(row.runs_ms);
    row.note = formatted("{}x{}; a picture has no answer to check", input.size.x, input.size.y);
    result.outcome = Outcome::kRight;
    row.status = render::VariantResult::Status::kOk;
  } catch (const KernelFailure& failure) {
    result.outcome = outcome_of(failure);
    row.note = failure.what();
    row.status = render::VariantResult::Status::kWrong;
  }
  result.printed = kernel->record().printed;
  return result;
}

DemoInfo picture_demo() {
  return {
      .name = kPictureDemo,
      .title = "Picture kernels",
      .explanation =
          "A function from pixel to colour, which one thread runs for each pixel. It can read the time, the "
          "mouse and the last frame, average random samples, and cast rays into the open scene.",
      .params = params_of<PictureSettings>(),
      .create = [](const Device& device) { return std::make_unique<PictureDemo>(device); }};
}

}  // namespace lucida::lab::live
