// A demo whose speed, failures and progress a test controls.
#pragma once

#include <atomic>
#include <thread>

#include "app/lab/registry.h"
#include "kernels/core/error.h"
#include "kernels/exec/buffer.h"
#include "kernels/exec/timer.h"
#include "kernels/film/aovs.h"

namespace lucida::test {

struct FakeControls {
  std::atomic<double> ms_per_pixel = 0;
  /// While set, advance() and each timed variant do not return.
  std::atomic<bool> hold = false;
  std::atomic<bool> holding = false;
  std::atomic<int> resets = 0;
  std::atomic<int> advances = 0;
  /// While set, final_picture() ends only by being cancelled.
  std::atomic<bool> slow_finish = false;
  std::atomic<bool> failing_finish = false;
  std::atomic<int> finishes = 0;
  std::atomic<int> converges_at = 1 << 30;
  /// Demos that exist.
  std::atomic<int> alive = 0;

  void pass_gate() {
    while (hold) {
      holding = true;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    holding = false;
  }
};

/// Each pixel is (render.seed, samples, 0, 1) once a sample is whole, and not a number before. Seed 13 fails.
/// The final picture has a w of 2, and the guides hold each pixel's index as its depth.
class FakeDemo : public lab::Demo {
 public:
  FakeDemo(Device device, FakeControls& controls) : device_(std::move(device)), controls_(controls) {
    ++controls_.alive;
  }
  ~FakeDemo() override { --controls_.alive; }

  void reset(const lab::DemoInput& input) override {
    ++controls_.resets;
    seed_ = static_cast<float>(input.params[&render::Settings::Render::seed]);
    if (seed_ == 13) throw Error("unlucky seed");
    size_ = input.size;
    stats_ = {};
    owed_ms_ = 0;
    paint(std::nanf(""));
    std::vector<kernels::Aovs> guides(static_cast<std::size_t>(size_.x) * size_.y);
    for (std::size_t i = 0; i < guides.size(); ++i) guides[i].depth = static_cast<float>(i);
    guides_ = Buffer<kernels::Aovs>(device_, guides);
  }

  /// Blue shows the pass.
  void configure(const Params& params, ivec2 size) override {
    lab::Demo::configure(params, size);
    blue_ = static_cast<float>(params[&render::Settings::View::pass]);
    if (stats_.samples > 0) paint(static_cast<float>(stats_.samples));
  }

  render::Stats advance(double budget_ms, int max_samples) override {
    ++controls_.advances;
    controls_.pass_gate();
    if (stats_.samples >= max_samples) return stats_;
    if (owed_ms_ <= 0) owed_ms_ = controls_.ms_per_pixel * size_.x * size_.y;
    std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(std::min(budget_ms, owed_ms_)));
    stats_.render_ms += budget_ms;
    owed_ms_ -= budget_ms;
    if (owed_ms_ <= 0) paint(static_cast<float>(++stats_.samples));
    stats_.converged = stats_.samples >= controls_.converges_at;
    return stats_;
  }

  render::Picture picture() override {
    return {.pixels = pixels_.view(), .size = size_, .aovs = guides_.view()};
  }
  render::Picture final_picture(Progress* progress) override {
    ++controls_.finishes;
    if (controls_.failing_finish) throw Error("no denoiser");
    while (controls_.slow_finish) {
      progress->report(0.5F);
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    std::vector<vec4> pixels = pixels_.download();
    for (vec4& pixel : pixels) pixel.w = 2;
    final_ = Buffer<vec4>(device_, pixels);
    return {.pixels = final_.view(), .size = size_, .aovs = guides_.view()};
  }
  render::Stats stats() const override { return stats_; }

 private:
  void paint(float green) {
    const std::vector<vec4> pixels(static_cast<std::size_t>(size_.x) * size_.y, vec4(seed_, green, blue_, 1));
    pixels_ = Buffer<vec4>(device_, pixels);
  }

  Device device_;
  FakeControls& controls_;
  Buffer<vec4> pixels_;
  Buffer<vec4> final_;
  Buffer<kernels::Aovs> guides_;
  float blue_ = 0;
  ivec2 size_{0};
  float seed_ = 0;
  double owed_ms_ = 0;
  render::Stats stats_;
};

/// Its three variants each give render.seed as their answer.
inline lab::DemoInfo fake_demo(FakeControls& controls, bool with_picture) {
  lab::DemoInfo info{.name = "fake"};
  if (with_picture) {
    info.create = [&controls](const Device& device) { return std::make_unique<FakeDemo>(device, controls); };
  }
  info.bench = [&controls](const Device&, const lab::DemoInput& input, const render::ResultSink& sink) {
    for (const char* name : {"a", "b", "c"}) {
      if (!sink({.variant = name, .value = static_cast<u64>(input.params[&render::Settings::Render::seed])}))
        return;
      controls.pass_gate();
    }
  };
  return info;
}

}  // namespace lucida::test
