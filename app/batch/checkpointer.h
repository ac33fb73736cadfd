// Keeps an export's checkpoint: resumes from it, and decides when to save it.
#pragma once

#include "app/batch/checkpoint.h"
#include "app/batch/export.h"
#include "kernels/exec/timer.h"

namespace lucida::batch {

class Checkpointer {
 public:
  using Warn = std::function<void(const std::string&)>;

  /// `params` are those that the document is sampled with, and `frames` are those of the job. Throws if the
  /// job's checkpoint is there and is of anything else.
  Checkpointer(const ExportJob& job, const Fingerprinter& fingerprinter, const Params& params, Range frames,
               Warn warn);

  /// By an earlier run.
  bool has_written(int frame) const { return frame < loaded_.frame; }

  /// Call once the picture is set up for this frame. Returns the totals that it resumed with.
  render::Stats resume(render::Progressive& picture, int frame);
  /// There are new samples, and it is time to save them or this is the `last_chance`.
  bool due(const render::Stats& totals, bool last_chance) const;
  /// Call between whole samples, once all earlier frames are in their files.
  void keep(const render::Progressive& picture, int frame, const render::Stats& totals);
  /// Call once a frame of a sequence is in its files.
  void pass(int frame);

 private:
  void save(Checkpoint checkpoint);

  const ExportJob& job_;
  Warn warn_;
  Checkpoint loaded_;
  int saved_samples_ = 0;
  std::optional<Stopwatch> since_save_;
};

}  // namespace lucida::batch
