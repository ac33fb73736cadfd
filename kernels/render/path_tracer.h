// Renders a picture progressively, in batches sized to fit a time budget.
#pragma once

#include "kernels/render/backend.h"
#include "kernels/render/device_scene.h"

namespace lucida {

class PathTracer {
 public:
  explicit PathTracer(const Device& device);
  PathTracer(const PathTracer&) = delete;
  PathTracer& operator=(const PathTracer&) = delete;
  ~PathTracer();

  /// Starts a new picture. The scene and the environment's map must last until the next start.
  void start(const DeviceScene& scene, const Camera& camera, ivec2 size, const EnvironmentView& environment,
             const RenderSettings& settings);
  /// Works for about `budget_ms`, and never past `max_samples`.
  BatchReport advance(double budget_ms, int max_samples);

  /// Samples that every pixel has.
  int samples() const { return static_cast<int>(next_.first_sample); }
  /// Mean radiance, and in w the share of camera rays that hit something. Whole once samples() is 1.
  View<const vec4> film() const { return {film_.data(), pixels_}; }

  /// Every pixel is below the settings' noise threshold.
  bool converged() const { return converged_; }

  /// The film and its guides, between whole samples.
  std::vector<std::byte> save() const;
  /// Call after start() with the arguments that `state` was saved under. Throws if it does not fit them.
  void resume(std::span<const std::byte> state);

  /// Empty unless the settings ask for them.
  View<const Guide> guides() const { return {guides_.data(), guides_.size() == 0 ? 0 : pixels_}; }

 private:
  Batch plan(double budget_ms, int max_samples) const;

  Device device_;
  std::unique_ptr<Backend> backend_;
  std::unique_ptr<RenderView> view_;
  const Accelerator* accelerator_ = nullptr;
  Buffer<vec4> film_;
  Buffer<Guide> guides_;
  u32 pixels_ = 0;
  /// Where the next batch starts.
  Batch next_{};
  double paths_a_ms_;
  bool converged_ = false;
};

}  // namespace lucida
