#include "app/batch/checkpointer.h"

#include <algorithm>

#include "app/base/file_bytes.h"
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

}  // namespace

Checkpointer::Checkpointer(const ExportJob& job, const Fingerprinter& fingerprinter, const Params& params,
                           Range frames, Warn warn)
    : job_(job), warn_(std::move(warn)) {
  // A still may go on to another limit or look. A sequence's frames must match those already written.
  const bool still = job.sequence.still();
  Fingerprint fingerprint = fingerprinter.of(params, still ? Invalidates::kPicture : Invalidates::kNothing);
  fingerprint.insert(
      fingerprint.begin(),
      {"the sequence", sequence_entry(job.sequence, frames, params[&render::Settings::Scene::fps])});
  fingerprint.emplace_back("the first sample",
                           std::to_string(params[&render::Settings::Render::first_sample]));
  loaded_ = load_checkpoint(job.checkpoint, fingerprint).value_or(Checkpoint{.fingerprint = fingerprint});
  if (loaded_.frame > (still ? 0 : frames.end))
    refuse_checkpoint(job.checkpoint, "it is past the last frame");
  if (version_of(loaded_.fingerprint) != version_of(fingerprint)) {
    warn_(
        formatted("{} was saved by Lucida version {:.16}, and this is {}: the picture may differ a little "
                  "from that of one run",
                  job.checkpoint.string(), version_of(loaded_.fingerprint), version_of(fingerprint)));
  }
  loaded_.fingerprint = std::move(fingerprint);
}

render::Stats Checkpointer::resume(render::Progressive& picture, int frame) {
  saved_samples_ = 0;
  if (frame != loaded_.frame || loaded_.state.empty()) return {};
  try {
    picture.resume(std::exchange(loaded_.state, {}));
  } catch (const Error& error) {
    refuse_checkpoint(job_.checkpoint, error.what());
  }
  saved_samples_ = picture.stats().samples;
  if (saved_samples_ < 1 || saved_samples_ > Param(&render::Settings::Render::spp)->max)
    refuse_checkpoint(job_.checkpoint, "its count of samples is impossible");
  return {saved_samples_, loaded_.rays, loaded_.nonfinite_samples, loaded_.render_ms};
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
  save({{}, frame, totals.rays, totals.nonfinite_samples, totals.render_ms, std::move(state)});
  saved_samples_ = totals.samples;
}

void Checkpointer::pass(int frame) { save({.frame = std::max(frame + 1, loaded_.frame)}); }

void Checkpointer::save(Checkpoint checkpoint) {
  checkpoint.fingerprint = loaded_.fingerprint;
  try {
    save_checkpoint(job_.checkpoint, checkpoint);
  } catch (const Error& error) {
    // To stop at a later failure would throw away more than the checkpoint protects.
    if (!since_save_) throw;
    warn_(error.what());
  }
  since_save_.emplace();
}

}  // namespace lucida::batch
