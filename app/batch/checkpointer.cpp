#include "app/batch/checkpointer.h"

#include <algorithm>

#include "app/base/file_bytes.h"
#include "app/batch/export_files.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida::batch {
namespace {

std::string sequence_entry(const Sequence& sequence, Range frames, double fps) {
  if (sequence.still()) return "a still";
  std::string entry = formatted("frames {}:{}", frames.begin, frames.end);
  if (sequence.turntable_frames > 0) {
    entry += formatted(" of a turntable of {}", sequence.turntable_frames);
    if (sequence.lights == Sequence::Lights::kStill) entry += " under still lights";
  }
  if (sequence.tour_frames > 0) {
    u32 sum = 0;
    for (const project::NamedView& view : sequence.views) {
      Params params;
      apply_view(view, params);
      for (const auto& [param, value] : params.values()) sum = checksum(as_bytes(to_text(value)), sum);
    }
    entry += formatted(" of a {} of {} through the views {:08x}", sequence.tour_loops ? "loop" : "tour",
                       sequence.tour_frames, sum);
  }
  if (sequence.animates) entry += formatted(" at {} a second", fps);
  return entry;
}

std::unique_ptr<TemporaryFile> lock_checkpoint(const std::filesystem::path& path) {
  try {
    if (std::unique_ptr<TemporaryFile> lock = TemporaryFile::lock_for(path)) return lock;
  } catch (const std::system_error& error) {
    throw Error(formatted("cannot lock {}: {}", path.string(), error.code().message()));
  }
  throw Error(path.string() + " is in use by another render: let that one end, or name another checkpoint");
}

/// Empty if the file cannot be read.
std::string record_on_disk(int frame, const std::filesystem::path& file) {
  try {
    return file_record(frame, file, checksum(read_file(file)));
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

Checkpointer::Checkpointer(const ExportJob& job, const Fingerprinter& fingerprinter, const Params& params,
                           Range frames, Warn warn)
    : job_(job),
      warn_(std::move(warn)),
      lock_(lock_checkpoint(job.checkpoint)),
      seal_(seal_of(job.checkpoint)) {
  // A still may go on to another limit or look. A sequence's frames must match those already written.
  const bool still = job.sequence.still();
  Fingerprint fingerprint = fingerprinter.of(params, still ? Invalidates::kPicture : Invalidates::kNothing);
  fingerprint.insert(
      fingerprint.begin(),
      {"the sequence", sequence_entry(job.sequence, frames, params[&render::Settings::Scene::fps])});
  fingerprint.emplace_back("the first sample",
                           std::to_string(params[&render::Settings::Render::first_sample]));
  checkpoint_ = load_checkpoint(job.checkpoint, fingerprint).value_or(Checkpoint{.fingerprint = fingerprint});
  if (checkpoint_.frame > (still ? 0 : frames.end))
    refuse_checkpoint(job.checkpoint, "it is past the last frame");
  if (version_of(checkpoint_.fingerprint) != version_of(fingerprint)) {
    warn_(
        formatted("{} was saved by Lucida version {:.16}, and this is {}: the picture may differ a little "
                  "from that of one run",
                  job.checkpoint.string(), version_of(checkpoint_.fingerprint), version_of(fingerprint)));
  }
  checkpoint_.fingerprint = std::move(fingerprint);
  if (!checkpoint_.lists_files) adopt_files({frames.begin, checkpoint_.frame});
}

std::vector<std::filesystem::path> Checkpointer::files(int frame) const {
  return files_of(job_, take_names(job_.sequence).front(), frame);
}

void Checkpointer::adopt_files(Range frames) {
  for (int frame = frames.begin; frame < frames.end; ++frame) {
    if (!all_exist(files(frame))) continue;
    for (const std::filesystem::path& file : files(frame))
      checkpoint_.files.insert(file_record(frame, file, checksum(read_file(file))));
  }
  if (checkpoint_.files.empty()) return;
  warn_(formatted(
      "{} does not list the files that it wrote, so those of the frames {}:{} are taken as they are",
      job_.checkpoint.string(), frames.begin, frames.end));
}

std::optional<int> Checkpointer::unfinished_frame() const {
  return checkpoint_.state.empty() ? std::nullopt : std::optional(checkpoint_.frame);
}

bool Checkpointer::has_written(int frame) const {
  return !checkpoint_.files.empty() &&
         std::ranges::all_of(files(frame), [&](const std::filesystem::path& file) {
           return checkpoint_.files.contains(record_on_disk(frame, file));
         });
}

render::Stats Checkpointer::resume(render::Progressive& picture, int frame) {
  saved_samples_ = 0;
  if (frame != unfinished_frame()) return {};
  try {
    picture.resume(std::exchange(checkpoint_.state, {}));
  } catch (const Error& error) {
    refuse_checkpoint(job_.checkpoint, error.what());
  }
  saved_samples_ = picture.stats().samples;
  if (saved_samples_ < 1 || saved_samples_ > Param(&render::Settings::Render::spp)->max)
    refuse_checkpoint(job_.checkpoint, "its count of samples is impossible");
  return {saved_samples_, checkpoint_.rays, checkpoint_.nonfinite_samples, checkpoint_.render_ms};
}

bool Checkpointer::due(const render::Stats& totals, bool last_chance) const {
  // The first save comes at once, to show early that there is room for it.
  return totals.samples != saved_samples_ &&
         (last_chance || !since_save_ || since_save_->ms() >= 1000 * job_.checkpoint_seconds);
}

void Checkpointer::keep(const render::Progressive& picture, int frame, const render::Stats& totals) {
  std::vector<std::byte> state = picture.save();
  if (state.empty())
    throw UsageError(formatted("the demo '{}' cannot keep a checkpoint", job_.document.demo));
  checkpoint_.frame = frame;
  checkpoint_.rays = totals.rays;
  checkpoint_.nonfinite_samples = totals.nonfinite_samples;
  checkpoint_.render_ms = totals.render_ms;
  checkpoint_.state = std::move(state);
  save();
  checkpoint_.state = std::vector<std::byte>();
  saved_samples_ = totals.samples;
}

void Checkpointer::pass(int frame, std::span<const u32> checksums) {
  const std::vector<std::filesystem::path> written = files(frame);
  for (std::size_t i = 0; i < written.size(); ++i)
    checkpoint_.files.insert(file_record(frame, written[i], checksums[i]));
  checkpoint_ = {.fingerprint = std::move(checkpoint_.fingerprint),
                 .files = std::move(checkpoint_.files),
                 .frame = frame + 1};
  save();
}

void Checkpointer::save() {
  // Not every shared folder carries a lock to other machines.
  if (const std::optional<u32> found = seal_of(job_.checkpoint); found && found != seal_)
    warn_(job_.checkpoint.string() + " was saved by another render meanwhile: give each its own checkpoint");
  try {
    seal_ = save_checkpoint(job_.checkpoint, checkpoint_);
  } catch (const Error& error) {
    // To stop at a later failure would throw away more than the checkpoint protects.
    if (!since_save_) throw;
    warn_(error.what());
  }
  since_save_.emplace();
}

}  // namespace lucida::batch
