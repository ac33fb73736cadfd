#include "app/lab/demos/still_picture.h"

#include "app/lab/demos/memory_check.h"
#include "kernels/exec/buffer.h"
#include "kernels/exec/timer.h"

namespace lucida::lab {
namespace {

class StillPicture final : public Demo {
 public:
  StillPicture(Device device, Painter painter) : device_(std::move(device)), painter_(std::move(painter)) {}

  void reset(const DemoInput& input) override {
    const std::size_t count = pixel_count(input.size);
    if (count > pixels_.size()) require_memory(device_, static_cast<double>(count) * sizeof(vec4));
    pixels_.reserve(device_, count);
    stats_ = {};
  }

  render::Stats advance(double /*budget_ms*/, int /*max_samples*/) override {
    if (stats_.samples > 0) return stats_;
    const double ms = painter_(device_, input(), pixels_.data());
    stats_ = {.samples = 1, .render_ms = ms, .stages = {{"draw", ms}}};
    return stats_;
  }

  bool refines() const override { return false; }
  render::Picture picture() override {
    return {{pixels_.data(), pixel_count(input().size)}, input().size, false};
  }
  render::Stats stats() const override { return stats_; }

 private:
  Device device_;
  Painter painter_;
  Buffer<vec4> pixels_;
  render::Stats stats_;
};

}  // namespace

double launch_ms(const Device& device, const std::function<void()>& launch) {
  Timestamp start(device);
  Timestamp stop(device);
  start.record();
  launch();
  stop.record();
  return stop.ms_since(start);
}

std::unique_ptr<Demo> still_picture(const Device& device, Painter painter) {
  return std::make_unique<StillPicture>(device, std::move(painter));
}

}  // namespace lucida::lab
