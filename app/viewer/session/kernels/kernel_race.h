// Races each new version of the user's kernel in the background, and remembers the attempts.
#pragma once

#include "app/lab/live/race.h"
#include "app/viewer/session/kernels/kernel_draft.h"

namespace lucida::viewer {

struct Attempt {
  SharedProgram program;
  lab::live::RaceResult result;
  /// From saving the file to this result.
  double latency_ms = 0;
};

class KernelRace {
 public:
  /// Call once a frame. Races wait until `gpu_free`, and run again if it was not so throughout.
  void update(const KernelDraft& draft, const Params& params, const Device& device, bool gpu_free);
  /// So that the worker has opened the GPU by the time there is something to run.
  void prepare(const Device& device);

  /// Of the draft's last version that compiled; null until there is one.
  const Attempt* current() const { return current_ ? &attempts_[*current_] : nullptr; }
  /// A newer result is on its way.
  bool pending() const { return program_ && (due_ || (working_.busy() && !sweeping_)); }
  bool busy() const { return working_.busy(); }
  /// Oldest first.
  const std::vector<Attempt>& attempts() const { return attempts_; }

  void start_sweep() { sweep_due_ = true; }
  /// From 0 to 1 while one runs.
  std::optional<float> sweep_share() const;
  /// Of the current version and parameters; empty if none has been made.
  const std::vector<lab::live::SweepPoint>& sweep() const { return sweep_; }

 private:
  void record(const SharedProgram& program, lab::live::RaceResult result, const KernelDraft& draft);
  void start_work(const Params& params);

  std::vector<Attempt> attempts_;
  std::optional<std::size_t> current_;
  SharedProgram program_;
  SharedProgram last_seen_;
  double time_limit_ = 0;
  bool due_ = false;
  bool sweep_due_ = false;
  bool sweeping_ = false;
  std::vector<lab::live::SweepPoint> sweep_;
  std::shared_ptr<lab::live::Racer> racer_;
  /// A race is a sweep of one point.
  Background<std::vector<lab::live::SweepPoint>> working_;
};

}  // namespace lucida::viewer
