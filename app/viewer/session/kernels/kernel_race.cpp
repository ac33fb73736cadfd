#include "app/viewer/session/kernels/kernel_race.h"

#include "app/lab/all_params.h"

namespace lucida::viewer {

using lab::live::SweepPoint;

namespace {

/// So that an earlier version's result does not pass for this one's.
lab::live::RaceResult race_or_excuse(lab::live::Racer& racer, const lab::live::Program& program,
                                     const Params& params, const Progress& progress) {
  try {
    return racer.race(program, params, progress);
  } catch (const Error& error) {
    lab::live::RaceResult result = unraced(program, racer.device());
    result.row.note = error.what();
    return result;
  }
}

}  // namespace

void KernelRace::prepare(const Device& device) {
  if (!racer_ || racer_->device().id() != device.id()) racer_ = std::make_shared<lab::live::Racer>(device);
}

std::optional<float> KernelRace::sweep_share() const {
  if (sweeping_ && working_.busy()) return working_.share();
  return sweep_due_ ? std::optional(0.0F) : std::nullopt;
}

void KernelRace::record(const SharedProgram& program, lab::live::RaceResult result,
                        const KernelDraft& draft) {
  auto attempt = std::ranges::find(attempts_, program, &Attempt::program);
  if (attempt == attempts_.end())
    attempt = attempts_.insert(attempt, {.program = program, .latency_ms = draft.file()->ms_since_saved()});
  attempt->result = std::move(result);
  if (program->compiled()) current_ = attempt - attempts_.begin();
}

void KernelRace::start_work(const Params& params) {
  sweeping_ = !std::exchange(due_, false) && std::exchange(sweep_due_, false);
  working_.request([racer = racer_, program = program_, params, sweep = sweeping_](Progress& progress) {
    if (!sweep) return std::vector<SweepPoint>{{0, race_or_excuse(*racer, *program, params, progress)}};
    lab::live::Compiler compiler;
    return racer->sweep(*program, params, compiler, progress);
  });
}

void KernelRace::update(const KernelDraft& draft, const Params& params, const Device& device, bool gpu_free) {
  const double limit = params[&lab::BenchSettings::time_limit];
  const bool new_limit = std::exchange(time_limit_, limit) != limit;
  if (std::exchange(program_, draft.good()) != program_ || new_limit || !gpu_free) {
    working_.cancel();
    due_ = true;
    sweep_due_ = false;
    sweep_.clear();
  }
  if (!program_) current_.reset();
  if (std::exchange(last_seen_, draft.latest()) != last_seen_ && last_seen_ && !last_seen_->compiled())
    record(last_seen_, lab::live::unraced(*last_seen_, device), draft);

  if (std::optional<std::vector<SweepPoint>> points = working_.poll()) {
    if (sweeping_) sweep_ = std::move(*points);
    if (!sweeping_) record(program_, std::move(points->front().result), draft);
  }
  if (!program_ || !gpu_free || working_.busy() || !(due_ || sweep_due_)) return;
  prepare(device);
  start_work(params);
}

}  // namespace lucida::viewer
