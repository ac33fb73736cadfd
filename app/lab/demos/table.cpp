#include "app/lab/demos/table.h"

#include <algorithm>

#include "app/lab/all_params.h"
#include "app/lab/demos/memory_check.h"
#include "kernels/core/format.h"
#include "kernels/exec/buffer.h"
#include "kernels/exec/parallel.h"
#include "kernels/exec/properties.h"
#include "kernels/exec/timer.h"
#include "kernels/lab/inputs.h"

namespace lucida::lab {
namespace {

/// A slow variant gets fewer timed runs, to end in about this long.
constexpr double kPatienceMs = 3000;
/// Long enough that dragging a slider does not repeat the copy at every step.
constexpr double kLimitLastsMs = 10000;
/// Beyond this the CPU would keep a GPU's user waiting.
constexpr double kLargestComparison = 2e9;

void append(std::string& note, const std::string& more) {
  if (!more.empty()) note += (note.empty() ? "" : "; ") + more;
}

Launched copy_words(const Device& device, View<u32> to, View<const u32> from) {
  if (device.is_cuda()) {
    copy(device, to, from);
  } else {
    parallel_ranges(from.size, [&](std::size_t begin, std::size_t end) {
      std::copy(from.data + begin, from.data + end, to.data + begin);
    });
  }
  return {};
}

/// Sets the row's runs_ms and median_ms from `runs` calls of `work`, after one that warms up.
void time_runs(render::VariantResult& row, const Device& on, int runs, const std::function<void()>& work) {
  Timestamp start(on);
  Timestamp stop(on);
  row.runs_ms.clear();
  for (int run = 0; run <= runs; ++run) {
    start.record();
    work();
    stop.record();
    const double ms = stop.ms_since(start);
    if (run > 0) row.runs_ms.push_back(ms);
  }
  row.median_ms = median_of(row.runs_ms);
}

}  // namespace

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

Table::Table(Device device, const Params& params, render::ResultSink sink)
    : device_(std::move(device)), runs_(params[&BenchSettings::runs]), sink_(std::move(sink)) {
  device_.activate();
}

void Table::measure_limit() {
  struct Measured {
    render::VariantResult row;
    Stopwatch age;
  };
  thread_local std::optional<Measured> last;
  if (!last || last->row.device != device_.id() || last->age.ms() > kLimitLastsMs) last = {time_copy(), {}};
  copy_gb_per_s_ = last->row.gb_per_s;
  add(last->row);
}

render::VariantResult Table::time_copy() const {
  // Far more than the last cache holds.
  const std::size_t bytes =
      std::min(std::size_t{1} << (device_.is_cuda() ? 30 : 27), free_memory(device_) / 4);
  const Buffer<u32> from(device_, bytes / sizeof(u32));
  const Buffer<u32> to(device_, from.size());
  fill_random(device_, from.view(), 1);
  // The copy is the system's own, so a look at its last words will do.
  const std::size_t skipped = to.size() - std::min<std::size_t>(to.size(), 1 << 16);
  const View<u32> tail{to.data() + skipped, to.size() - skipped};
  const Trial trial{.bytes = 2.0 * from.bytes(),
                    .spoil = [&] { poison(device_, to.view()); },
                    .check =
                        [&] {
                          return compare(device_, tail,
                                         [skipped](std::size_t i) { return random_word(skipped + i, 1); });
                        }};
  render::VariantResult row =
      run_trial(device_, [&] { return copy_words(device_, to.view(), from.view()); }, trial);
  row.variant = formatted("copy {} MiB", bytes >> 20);
  row.value = {};
  row.share_of_limit = 1;
  row.is_limit = true;
  append(row.note, "the limit, counting bytes read and written");
  return row;
}

std::vector<Device> Table::devices(double bytes) {
  if (stopped_) return {};
  require_memory(device_, bytes);
  if (!device_.is_cuda()) return {device_};
  cpu_left_out_ = bytes > kLargestComparison ? "over 2 GB: choose the CPU as the device to run it"
                                             : lack_of_memory(Device(), bytes);
  if (cpu_left_out_) return {device_};
  return {Device(), device_};
}

void Table::measure(const Device& on, const std::string& name, RunsOn runs_on, const std::string& idea,
                    const std::function<Launched()>& run, const Trial& trial) {
  if (stopped_) return;
  if (runs_on == RunsOn::kCuda && !device_.is_cuda()) return skip(on, name, kNeedsGpu, trial.problem);
  if (runs_on == RunsOn::kCpu && on.is_cuda() && cpu_left_out_)
    return skip(Device(), name, *cpu_left_out_, trial.problem);
  if (!can_run(runs_on, on) || (runs_on == RunsOn::kEither && on.id() != device_.id())) return;
  render::VariantResult row = run_trial(on, run, trial);
  row.variant = name;
  append(row.note, idea);
  add(row);
}

render::VariantResult Table::run_trial(const Device& on, const std::function<Launched()>& run,
                                       const Trial& trial) const {
  if (trial.spoil) trial.spoil();
  on.synchronize();
  const Stopwatch first_run;
  const Launched launched = run();
  on.synchronize();
  const double first_ms = first_run.ms();
  Verdict verdict = trial.check();

  render::VariantResult row{
      .device = on.id(),
      .status = verdict.right ? render::VariantResult::Status::kOk : render::VariantResult::Status::kWrong,
      .value = verdict.value,
      .median_ms = first_ms,
      .note = std::move(verdict.note),
      .problem = trial.problem,
      .runs_ms = {first_ms}};
  const int runs = static_cast<int>(std::min<double>(runs_, kPatienceMs / first_ms));
  if (runs > 0) time_runs(row, on, runs, [&run] { run(); });
  if (runs < runs_) append(row.note, runs > 1 ? formatted("timed {} times", runs) : "timed once");
  const double ms = *row.median_ms;
  if (trial.bytes > 0 && ms > 0) row.gb_per_s = trial.bytes / ms / 1e6;
  if (trial.rays && ms > 0) row.mrays_per_s = static_cast<double>(trial.rays()) / ms / 1e3;
  if (row.gb_per_s && copy_gb_per_s_ && trial.against_copy && on.id() == device_.id()) {
    row.share_of_limit = *row.gb_per_s / *copy_gb_per_s_;
  }
  if (const std::optional<KernelUse> use = kernel_use(on, launched)) {
    row.registers = use->registers;
    row.occupancy = use->occupancy;
    row.launch = {launched.blocks, launched.block, launched.shared_bytes};
  }
  return row;
}

void Table::skip(const Device& on, const std::string& name, const std::string& reason,
                 const std::string& problem) {
  add({.variant = name, .device = on.id(), .note = reason, .problem = problem});
}

void Table::add(const render::VariantResult& row) { stopped_ = stopped_ || !sink_(row); }

}  // namespace lucida::lab
