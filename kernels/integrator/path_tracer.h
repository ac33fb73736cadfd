// Renders a picture progressively, in batches sized to fit a time budget.
#pragma once

#include <functional>
#include <optional>

#include "kernels/film/adaptive_sampling.h"
#include "kernels/film/sample_map.h"
#include "kernels/guiding/training.h"
#include "kernels/integrator/backend.h"
#include "kernels/integrator/camera_interior.h"
#include "kernels/integrator/photon_mapper.h"

namespace lucida::kernels {

class PathTracer {
 public:
  /// Called before each batch with its sample's number in the whole picture, to show the scene at that
  /// sample's moment. It may update the accelerator and change the view, but for its settings and size.
  using SampleHook = std::function<void(u32 sample, RenderView& view)>;

  explicit PathTracer(const Device& device);
  PathTracer(const PathTracer&) = delete;
  PathTracer& operator=(const PathTracer&) = delete;
  ~PathTracer();

  /// Starts a new picture. The accelerator and what the view points to must last until the next start. With a
  /// hook, a batch holds one sample number only.
  void start(const RenderView& view, Accelerator& accelerator, SampleHook hook = {});
  /// In place of start(), for a frame of a moving picture, which takes one sample. Each frame has new random
  /// numbers, and is guided by what the pictures before it have learnt.
  void start_frame(const RenderView& view, Accelerator& accelerator);
  /// Before a frame's first advance(): gives the map's chosen tiles its samples, through `lens`, in place of
  /// one.
  void focus(const SampleMap& map, const Lens& lens);
  /// Works for about `budget_ms`, and never past `max_samples`. Does nothing once converged().
  BatchReport advance(double budget_ms, int max_samples);

  void set_memory(const QueueMemory& memory) { backend_->set_memory(memory); }
  void set_crowded(bool crowded) { backend_->set_crowded(crowded); }

  /// Samples that every pixel has, but for those that fell below the noise threshold.
  int samples() const { return static_cast<int>(next_.first_sample); }
  /// Mean radiance, and alpha in w. Whole once samples() is 1.
  View<const vec4> film() const { return {film_.data(), pixels_}; }

  /// The same with its AOVs, for a frame to add earlier frames to.
  Film writable_film() { return {film_.data(), aovs_.data(), view_.lens.size()}; }

  /// Every pixel is below the settings' noise threshold.
  bool converged() const { return sampled_pixels() == 0; }

  /// The film and its AOVs, between whole samples.
  std::vector<std::byte> save() const;
  /// Call after start() with the arguments that `state` was saved under. Throws if it does not fit them.
  void resume(std::span<const std::byte> state);

  /// Empty unless the settings ask for them.
  View<const Aovs> aovs() const { return {aovs_.data(), aovs_.size() == 0 ? 0 : pixels_}; }

 private:
  void clear_film(const RenderView& view, Accelerator& accelerator);
  bool learns() const { return view_.settings.path_guiding && view_.settings.clay < 0; }
  u32 sampled_pixels() const { return adaptive_ ? adaptive_->pixels() : pixels_; }
  /// The next sample's number in the whole picture, which other renders may share.
  int position() const;
  double affordable_paths(double budget_ms) const;
  void show_moment(int sample);
  BatchReport trace_photons(int sample, double budget_ms);
  void catch_up(double budget_ms);
  BatchReport render(const Batch& batch, u32 first_sample, const Film& film);
  BatchReport render_with_focus(const RenderView& view, const Batch& batch, const Film& film);
  Batch plan(double budget_ms, int max_samples);
  template <class Visit>
  void visit_state(u32& samples, const Visit& visit) const;

  Device device_;
  std::unique_ptr<Backend> backend_;
  PhotonMapper photons_;
  CameraInterior camera_interior_;
  RenderView view_{};
  SampleHook hook_;
  GuidingCache guiding_cache_;
  Accelerator* accelerator_ = nullptr;
  Buffer<vec4> film_;
  Buffer<Aovs> aovs_;
  u32 pixels_ = 0;
  /// Where the next batch starts.
  Batch next_{};
  double paths_per_ms_;
  Training training_;
  /// The picture is a frame, and its first_sample is the frame's number.
  bool moving_ = false;
  SampleMap map_;
  Lens focus_lens_;
  /// How far catch_up() has come in the current iteration: whole samples, and pixels of those that follow.
  /// All pixels means that it is done.
  u32 caught_up_samples_ = 0;
  u32 caught_up_pixels_ = 0;
  /// Empty without a noise threshold. Mutable since one function both reads and fills its state.
  mutable std::optional<AdaptiveSampling> adaptive_;
};

}  // namespace lucida::kernels
