#include "app/lab/live/problem.h"

#include <algorithm>

#include "app/base/wording.h"
#include "app/lab/live/array_problems.h"
#include "app/lab/live/sum_problems.h"
#include "kernels/core/format.h"

namespace lucida::lab::live {
namespace {

/// A kernel that changes its input does so in small problems too.
constexpr std::size_t kLargestWatchedInput = 1 << 17;

}  // namespace

Problem::Problem(ProblemSpec spec, double bytes_per_element)
    : spec_(std::move(spec)),
      n_(spec_.size.count()),
      shape_(launch_for(*spec_.directives, spec_.size, spec_.gpu)),
      bytes_(bytes_per_element * static_cast<double>(n_)) {}

void Problem::seal_inputs() {
  if (n_ > kLargestWatchedInput) return;
  for (const GuardedArray& array : arrays_) inputs_.push_back(download(spec_.device, array.view<u32>()));
}

Verdict Problem::check() const {
  for (const GuardedArray& array : arrays_) {
    if (std::string trespass = array.trespass(); !trespass.empty()) return {.note = std::move(trespass)};
  }
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    if (download(spec_.device, arrays_[i].view<u32>()) != inputs_[i])
      return {.note = formatted("it changed {}, which is an input", arrays_[i].name())};
  }
  Verdict verdict = check_answer();
  if (!verdict.right && verdict.note.find("nan,") != std::string::npos)
    verdict.note += ". NaN comes from an output that was not written, or from a read out of bounds";
  return verdict;
}

std::unique_ptr<Problem> make_problem(const ProblemSpec& spec) {
  switch (spec.directives->task->kind) {
    case TaskKind::kReduction:
      return reduction_problem(spec);
    case TaskKind::kDot:
      return dot_problem(spec);
    default:
      return array_problem(spec);
  }
}

std::vector<ProblemSize> awkward_sizes(TaskKind kind) {
  if (kind == TaskKind::kTranspose)
    return {{1, 1},   {2, 3},   {1, 33},   {33, 1},     {32, 32},
            {31, 33}, {96, 64}, {127, 65}, {257, 1000}, {1030, 515}};
  // Either side of a warp and of a block, every remainder of four, and primes that need two and three passes.
  return {{1}, {2}, {3}, {4}, {31}, {33}, {255}, {256}, {257}, {1022}, {4099}, {65537}, {1000003}};
}

std::string size_text(TaskKind kind, ProblemSize size) {
  if (kind != TaskKind::kTranspose) return "at n = " + with_commas(size.count());
  return formatted("at width = {} and height = {}", with_commas(size.width), with_commas(size.height));
}

}  // namespace lucida::lab::live
