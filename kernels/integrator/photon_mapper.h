// Gives each run of samples a pass of photons of its own (Knaus and Zwicker 2011). A pass depends only on the
// picture and its samples' numbers, so sample ranges merge and checkpoints resume.
#pragma once

#include "kernels/integrator/backend.h"
#include "kernels/integrator/photon_run.h"
#include "kernels/integrator/render_view.h"

namespace lucida::kernels {

class PhotonMapper {
 public:
  enum class Scene {
    kStill,
    /// It differs from sample to sample.
    kBlurred,
    /// The picture is one of many frames, and may keep the aim of the one before.
    kFrame
  };

  PhotonMapper(Device device, Backend& backend)
      : device_(std::move(device)), backend_(backend), counters_(device_, 1) {}

  void start(const RenderView& view, const Accelerator& accelerator, Scene scene);

  /// How many samples from this one on share its pass.
  u32 samples_left(int sample) const;
  /// That sample's pass is whole, or it needs none.
  bool ready(int sample) const;
  /// Traces up to `most` more of that sample's photons, in the scene as `view` shows it.
  BatchReport trace(const RenderView& view, const Accelerator& accelerator, int sample, u32 most);
  /// Has `view` gather the pass that is ready.
  void attach(RenderView& view) const;

 private:
  /// What a trial has found, as means over the photons that are aimed by it.
  struct Plan {
    bool pays = false;
    double flux = 0;
    double deposits = 0;
  };

  bool wants_photons() const { return possible_ && (scene_ == Scene::kBlurred || !plan_ || plan_->pays); }
  int pass_samples(int sample) const;
  int pass_start(int sample) const {
    return std::max(sample, 0) / pass_samples(sample) * pass_samples(sample);
  }
  float measure_variance(const RenderView& view, const Accelerator& accelerator);
  void aim(const RenderView& view, const Accelerator& accelerator, int sample);
  Plan run_trial(const RenderView& view, const Accelerator& accelerator, int sample);
  void begin_pass(const RenderView& view, int sample);
  u64 run(const RenderView& view, const Accelerator& accelerator, const PhotonRun& photons) const;

  Device device_;
  Backend& backend_;
  Buffer<QueueLength> counters_;
  Scene scene_ = Scene::kStill;
  bool possible_ = false;
  u32 pixels_ = 0;
  int frames_since_trial_ = 0;
  /// Of one camera sample, caustics aside.
  float variance_ = 0;
  std::optional<Plan> plan_;
  PhotonAim aim_;
  /// The first sample of the pass that has been begun, if any has.
  std::optional<int> pass_;
  /// Those of its photons that are still to come.
  PhotonRun rest_;
  PhotonMap map_;

  Buffer<vec4> targets_;
  Buffer<float> cumulative_;
  Buffer<PhotonScore> scores_;
  Buffer<vec4> thumbnail_;
  Buffer<u32> keys_;
  Buffer<PhotonCell> cells_;
};

}  // namespace lucida::kernels
