// A demo whose speed, failures and progress a test controls.
#pragma once

#include <atomic>
#include <thread>

#include "app/demos/registry.h"
#include "kernels/core/error.h"
#include "kernels/exec/buffer.h"
#include "kernels/exec/timer.h"

namespace lucida::test {

struct FakeControls {
  std::atomic<double> ms_per_pixel = 0;
  /// While set, advance() and each timed variant do not return.
  std::atomic<bool> hold = false;
  std::atomic<bool> holding = false;
  std::atomic<int> resets = 0;
  std::atomic<int> advances = 0;

  void pass_gate() {
    while (hold) {
      holding = true;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    holding = false;
  }
};

/// Each pixel is (render.seed, samples, 0, 1) once a sample is whole, and not a number before. Seed 13 fails.
class FakeDemo : public Demo {
 public:
  FakeDemo(Device device, FakeControls& controls) : device_(std::move(device)), controls_(controls) {}

  void reset(const DemoInput& input) override {
    ++controls_.resets;
    seed_ = static_cast<float>(input.params.get_int("render.seed"));
    if (seed_ == 13) throw Error("unlucky seed");
    size_ = input.size;
    stats_ = {};
    owed_ms_ = 0;
    paint(std::nanf(""));
  }

  void advance(double budget_ms, int max_samples) override {
    ++controls_.advances;
    controls_.pass_gate();
    if (stats_.samples >= max_samples) return;
    if (owed_ms_ <= 0) owed_ms_ = controls_.ms_per_pixel * size_.x * size_.y;
    std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(std::min(budget_ms, owed_ms_)));
    stats_.render_ms += budget_ms;
    owed_ms_ -= budget_ms;
    if (owed_ms_ <= 0) paint(static_cast<float>(++stats_.samples));
  }

  Picture picture() const override { return {pixels_.view(), size_}; }
  DemoStats stats() const override { return stats_; }

 private:
  void paint(float green) {
    const std::vector<vec4> pixels(static_cast<std::size_t>(size_.x) * size_.y, vec4(seed_, green, 0, 1));
    pixels_ = Buffer<vec4>(device_, pixels);
  }

  Device device_;
  FakeControls& controls_;
  Buffer<vec4> pixels_;
  ivec2 size_{0};
  float seed_ = 0;
  double owed_ms_ = 0;
  DemoStats stats_;
};

/// Its three variants each give render.seed as their answer.
inline DemoInfo fake_demo(FakeControls& controls, bool with_picture) {
  DemoInfo info{.name = "fake"};
  if (with_picture) {
    info.create = [&controls](const Device& device) { return std::make_unique<FakeDemo>(device, controls); };
  }
  info.bench = [&controls](const Device&, const DemoInput& input, const ResultSink& sink) {
    for (const char* name : {"a", "b", "c"}) {
      if (!sink({.variant = name, .value = static_cast<u64>(input.params.get_int("render.seed"))})) return;
      controls.pass_gate();
    }
  };
  return info;
}

}  // namespace lucida::test
