#include "app/lab/live/race_runner.h"

#include <cstdio>

#include <fcntl.h>
#include <unistd.h>

#include "app/base/child_process.h"
#include "app/lab/all_params.h"
#include "app/lab/demos/table.h"
#include "app/lab/live/loaded_kernel.h"
#include "app/lab/live/problem.h"
#include "app/lab/live/worker.h"

namespace lucida::lab::live {
namespace {

/// The checks slow a kernel down, which at a large size may be by this much.
constexpr int kCheckedSlowdown = 5;

/// Drops what kernels print while it exists.
class Muted {
 public:
  Muted() {
    std::fflush(stdout);
    dup2(sink_.number(), STDOUT_FILENO);
  }
  Muted(const Muted&) = delete;
  Muted& operator=(const Muted&) = delete;
  ~Muted() {
    std::fflush(stdout);
    dup2(STDERR_FILENO, STDOUT_FILENO);
  }

 private:
  Descriptor sink_{open("/dev/null", O_WRONLY | O_CLOEXEC)};
};

ProblemSpec run_by(ProblemSpec spec, const LoadedKernel& kernel) {
  spec.launch = [&kernel](const Launch& shape, void** arguments) { kernel.launch(shape, arguments); };
  return spec;
}

/// Runs the checked build, and returns what it stopped. Only its printing is kept.
std::string find_trespass(const ProblemSpec& spec, LoadedKernel& checked, const std::string& when) {
  const std::unique_ptr<Problem> problem = make_problem(run_by(spec, checked));
  std::vector<AllowedArray> arrays;
  for (const GuardedArray& array : problem->arrays())
    arrays.push_back({array.name(), array.view<u8>().data, array.view<u8>().size, array.element_bytes()});
  checked.allow(std::move(arrays));
  problem->spoil();
  announce_launches(spec.timed ? kCheckedSlowdown : 1, when);
  problem->run();
  spec.device.synchronize();
  announce_launches(0);
  return checked.trespass();
}

Verdict run_once(const Device& device, Problem& problem, const std::string& when) {
  problem.spoil();
  device.synchronize();
  announce_launches(1, when);
  problem.run();
  device.synchronize();
  announce_launches(0);
  return problem.check();
}

/// By the method of the built-in variants.
render::VariantResult time_problem(const Device& device, Problem& problem, int runs,
                                   const std::string& when) {
  Params params;
  params.set(&BenchSettings::runs, runs);
  render::VariantResult row;
  Table table(device, params, [&row](const render::VariantResult& result) {
    row = result;
    return true;
  });
  const auto spoil = [&] {
    problem.spoil();
    announce_launches(1, when);
  };
  const auto check = [&] {
    announce_launches(0);
    Verdict verdict = problem.check();
    announce_launches(runs + 1, when);
    return verdict;
  };
  const auto run = [&] {
    problem.run();
    return Launched{};
  };
  table.measure(device, "", RunsOn::kCuda, "", run,
                {.bytes = problem.bytes(), .spoil = spoil, .check = check});
  return row;
}

Message wrong_answer(const std::string& when, const std::string& note) {
  return {{{"right", false}, {"note", when + ", " + note}}};
}

}  // namespace

Message answer_race(const Device& device, const Message& request) {
  const nlohmann::json& fields = request.fields;
  const LoadedKernel kernel(device, request, LoadedKernel::Build::kPlain);
  LoadedKernel checked(device, request, LoadedKernel::Build::kChecked);
  const TaskKind kind = kernel.directives().task->kind;
  ProblemSpec spec{.device = device,
                   .gpu = {device.processors(), fields.at("threads_per_multiprocessor")},
                   .directives = &kernel.directives(),
                   .alpha = fields.at("alpha"),
                   .beta = fields.at("beta")};
  for (const ProblemSize size : awkward_sizes(kind)) {
    spec.size = size;
    const std::string when = size_text(kind, size);
    if (const std::string trespass = find_trespass(spec, checked, when); !trespass.empty())
      return wrong_answer(when, trespass);
    const Muted muted;
    const Verdict verdict = run_once(device, *make_problem(run_by(spec, kernel)), when);
    if (!verdict.right) return wrong_answer(when, verdict.note);
  }

  spec.size = {fields.at("width"), fields.at("height")};
  spec.timed = true;
  const std::string when = size_text(kind, spec.size);
  if (const std::string trespass = find_trespass(spec, checked, when); !trespass.empty())
    return wrong_answer(when, trespass);
  const Muted muted;
  const std::unique_ptr<Problem> problem = make_problem(run_by(spec, kernel));
  const render::VariantResult row = time_problem(device, *problem, fields.at("runs"), when);
  if (row.status != render::VariantResult::Status::kOk) return wrong_answer(when, row.note);
  // What was timed must be right too: a counter that is not reset, say, spoils only the later runs.
  if (const Verdict again = run_once(device, *problem, when); !again.right)
    return wrong_answer(when + " the first run was right, but in a later one", again.note);

  Message reply{{{"right", true},
                 {"note", row.note},
                 {"ms", *row.median_ms},
                 {"runs_ms", row.runs_ms},
                 {"bytes", problem->bytes()}}};
  if (const auto* count = std::get_if<u64>(&row.value)) reply.fields["count"] = *count;
  if (const auto* sum = std::get_if<double>(&row.value)) reply.fields["sum"] = *sum;
  return reply;
}

}  // namespace lucida::lab::live
