#include "app/lab/live/race.h"

#include <algorithm>

#include "app/lab/all_params.h"
#include "app/lab/demos/demo_settings.h"
#include "app/lab/live/loaded_kernel.h"
#include "app/lab/source/copies.h"
#include "kernels/core/format.h"

namespace lucida::lab::live {
namespace {

using Status = render::VariantResult::Status;

ProblemSize timed_size(TaskKind kind, const Params& params) {
  switch (kind) {
    case TaskKind::kVectorAdd:
      return {params[&VectorAddSettings::length]};
    case TaskKind::kReduction:
      return {params[&ReductionSettings::length]};
    case TaskKind::kDot:
      return {params[&DotSettings::length]};
    case TaskKind::kTranspose:
      return {params[&MemorySettings::width], params[&MemorySettings::height]};
    default:
      return {params[&UnrollSettings::length]};
  }
}

void read_race(const nlohmann::json& reply, RaceResult& result) {
  render::VariantResult& row = result.row;
  row.note = reply.at("note");
  result.outcome = reply.at("right") ? Outcome::kRight : Outcome::kWrong;
  if (result.outcome == Outcome::kWrong) return;
  row.median_ms = reply.at("ms");
  row.runs_ms = reply.at("runs_ms").get<std::vector<double>>();
  row.gb_per_s = reply.at("bytes").get<double>() / *row.median_ms / 1e6;
  if (reply.contains("count")) row.value = reply["count"].get<u64>();
  if (reply.contains("sum")) row.value = reply["sum"].get<double>();
}

}  // namespace

const char* outcome_name(Outcome outcome) {
  constexpr const char* kNames[] = {"ok", "wrong", "fault", "timeout", "error", "skipped"};
  return kNames[static_cast<int>(outcome)];
}

Outcome outcome_of(const KernelFailure& failure) {
  return failure.kind == KernelFailure::Kind::kFault     ? Outcome::kFault
         : failure.kind == KernelFailure::Kind::kTimeout ? Outcome::kTimeout
                                                         : Outcome::kWrong;
}

RaceResult unraced(const Program& program, const Device& device) {
  RaceResult result{.row = {.variant = program.source.name(), .device = device.id()}};
  if (program.compiled()) {
    result.row.registers = program.resources.registers;
    result.row.occupancy = program.occupancy.share;
    if (!device.is_cuda()) result.row.note = "needs a CUDA GPU; compiled for the " + program.gpu;
    return result;
  }
  const Diagnostic& first = *std::ranges::find_if(program.diagnostics, &Diagnostic::error);
  result.outcome = Outcome::kNotCompiled;
  result.row.status = Status::kWrong;
  result.row.note = formatted("line {}: {}", first.line, first.message);
  return result;
}

render::VariantResult placed_among(render::VariantResult row, const Task& task,
                                   std::span<const render::VariantResult> built_in) {
  for (const render::VariantResult& other : built_in) {
    if (task_of(task.demo, other.variant) == task.name) row.problem = other.problem;
    if (other.is_limit && other.device == row.device && other.gb_per_s && row.gb_per_s)
      row.share_of_limit = *row.gb_per_s / *other.gb_per_s;
  }
  return row;
}

Racer::Racer(const Device& device) : device_(device), gpu_(target_of(device)) {
  if (device.is_cuda()) worker_.emplace(device.id());
}

RaceResult Racer::race(const Program& program, const Params& params, const Progress& progress) {
  RaceResult result = unraced(program, device_);
  if (!worker_ || !program.compiled()) return result;
  const ProblemSize size = timed_size(program.directives.task->kind, params);
  if (size.width == 0 || size.height == 0 || static_cast<double>(size.width) * size.height > kLongest) {
    result.row.note = "there is nothing to time at this size";
    return result;
  }
  Message request = program_message("race", program);
  request.fields.update({{"width", size.width},
                         {"height", size.height},
                         {"alpha", params[&UnrollSettings::alpha]},
                         {"beta", params[&UnrollSettings::beta]},
                         {"runs", params[&BenchSettings::runs]},
                         {"threads_per_multiprocessor", gpu_.threads_per_multiprocessor}});
  try {
    read_race(worker_->call(request, params[&BenchSettings::time_limit], progress).fields, result);
    const Launch launch =
        launch_for(program.directives, size, {device_.processors(), gpu_.threads_per_multiprocessor});
    result.row.launch = {launch.blocks(), launch.threads_per_block(), launch.shared_bytes};
  } catch (const KernelFailure& failure) {
    result.outcome = outcome_of(failure);
    result.row.note = failure.what();
  }
  result.row.status = result.outcome == Outcome::kRight ? Status::kOk : Status::kWrong;
  result.printed = worker_->take_output();
  return result;
}

std::vector<SweepPoint> Racer::sweep(const Program& program, const Params& params, Compiler& compiler,
                                     Progress& progress) {
  constexpr unsigned kSizes[] = {32, 64, 128, 256, 512, 1024};
  std::vector<SweepPoint> points;
  for (const unsigned threads : kSizes) {
    progress.report(static_cast<float>(points.size()) / std::size(kSizes));
    const std::string text = with_block_size(program.source.text, program.directives, threads);
    if (text.empty()) continue;
    const Program resized = compiler.compile({program.source.path, text}, gpu_, progress);
    points.push_back({threads, race(resized, params, progress)});
  }
  return points;
}

}  // namespace lucida::lab::live
