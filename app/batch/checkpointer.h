// Keeps an export's checkpoint: resumes from it, and decides when to save it.
#pragma once

#include "app/base/temporary_file.h"
#include "app/batch/checkpoint.h"
#include "app/batch/export.h"
#include "kernels/exec/timer.h"

namespace lucida::batch {

class Checkpointer {
 public:
  using Warn = std::function<void(const std::string&)>;

  /// `params` are those that the document is sampled with, and `frames` are those of the job. Throws if the
  /// job's checkpoint is there and is of anything else, or if another run has it.
  Checkpointer(const ExportJob& job, const Fingerprinter& fingerprinter, const Params& params, Range frames,
               Warn warn);

  /// The frame that an earlier run stopped in. Render it first: the next save would replace its samples.
  std::optional<int> unfinished_frame() const;
  /// Each of the frame's files is as an earlier run wrote it. This reads them.
  bool has_written(int frame) const;

  /// Call once the picture is set up for this frame. Returns the totals that it resumed with.
  render::Stats resume(render::Progressive& picture, int frame);
  /// There are new samples, and it is time to save them or this is the `last_chance`.
  bool due(const render::Stats& totals, bool last_chance) const;
  /// Call between whole samples, once all earlier frames are in their files.
  void keep(const render::Progressive& picture, int frame, const render::Stats& totals);
  /// Call once a frame of a sequence is in its files, with their checksums.
  void pass(int frame, std::span<const u32> checksums);

 private:
  std::vector<std::filesystem::path> files(int frame) const;
  void adopt_files(Range frames);
  void save();

  const ExportJob& job_;
  Warn warn_;
  std::unique_ptr<TemporaryFile> lock_;
  /// It holds a state only until resume(), and while it is saved.
  Checkpoint checkpoint_;
  /// Of the file as this run last read or wrote it.
  std::optional<u32> seal_;
  int saved_samples_ = 0;
  std::optional<Stopwatch> since_save_;
};

}  // namespace lucida::batch
