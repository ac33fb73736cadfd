#include "app/lab/live/array_problems.h"

#include "app/lab/demos/answers.h"
#include "kernels/lab/inputs.h"

namespace lucida::lab::live {
namespace {

class ArrayProblem final : public Problem {
 public:
  ArrayProblem(const ProblemSpec& spec, TaskKind kind)
      : Problem(spec, kind == TaskKind::kFill        ? 4
                      : kind == TaskKind::kTranspose ? 8
                                                     : 12),
        kind_(kind) {
    const bool adds = kind == TaskKind::kVectorAdd;
    const bool turns = kind == TaskKind::kTranspose;
    first_ = add_array<float>(adds ? "a" : turns ? "in" : "x", n_);
    fill_random(spec.device, first_, 1);
    if (!turns) {
      second_ = add_array<float>(adds ? "b" : "y", n_);
      fill_random(spec.device, second_, 2);
    }
    seal_inputs();
    out_ = add_array<float>(adds ? "c" : "out", n_);
  }

  void spoil() override { poison(spec_.device, out_); }

  void run() override {
    if (kind_ == TaskKind::kVectorAdd) return launch(shape_, first_.data, second_.data, out_.data, n_);
    if (kind_ == TaskKind::kTranspose)
      return launch(shape_, first_.data, out_.data, spec_.size.width, spec_.size.height);
    launch(shape_, first_.data, second_.data, out_.data, n_, spec_.alpha, spec_.beta);
  }

 private:
  Verdict check_answer() const override {
    const Device& device = spec_.device;
    if (kind_ == TaskKind::kVectorAdd) return check_vector_add(device, out_);
    if (kind_ == TaskKind::kTranspose)
      return check_transpose(device, out_, spec_.size.width, spec_.size.height);
    return kind_ == TaskKind::kFill ? check_fill(device, out_, spec_.alpha)
                                    : check_axpby(device, out_, spec_.alpha, spec_.beta);
  }

  TaskKind kind_;
  View<float> first_;
  View<float> second_;
  View<float> out_;
};

}  // namespace

std::unique_ptr<Problem> array_problem(const ProblemSpec& spec) {
  return std::make_unique<ArrayProblem>(spec, spec.directives->task->kind);
}

}  // namespace lucida::lab::live
