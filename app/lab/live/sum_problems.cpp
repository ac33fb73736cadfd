#include "app/lab/live/sum_problems.h"

#include <numeric>

#include "app/base/wording.h"
#include "app/lab/demos/answers.h"
#include "app/lab/live/worker.h"
#include "kernels/core/format.h"
#include "kernels/lab/inputs.h"
#include "kernels/lab/pinned.h"

namespace lucida::lab::live {
namespace {

/// Uploads random_odd() from `first` on, in quarters: they still add up exactly, but not in an integer.
void fill_with_quarters(const Device& device, View<float> out, std::size_t first) {
  std::vector<float> values(out.size);
  for (std::size_t i = 0; i < out.size; ++i) values[i] = 0.25F * static_cast<float>(random_odd(first + i));
  copy(device, out, {values.data(), values.size()});
  device.synchronize();
}

class ReductionProblem final : public Problem {
 public:
  explicit ReductionProblem(const ProblemSpec& spec)
      : Problem(spec, 4),
        finish_(spec.directives->finish),
        in_(add_array<float>("in", n_)),
        on_host_(spec.device, finish_ == Finish::kHost ? shape_.blocks() : 0),
        expected_(static_cast<double>(sum_of_odds(n_)) * (spec.timed ? 1 : 0.25)) {
    spec.timed ? fill_random_odd(spec.device, in_) : fill_with_quarters(spec.device, in_, 0);
    seal_inputs();
    if (finish_ != Finish::kAtomic) passes_.push_back({shape_, add_array<float>("partial", shape_.blocks())});
    if (finish_ == Finish::kPasses) plan_passes();
    if (finish_ == Finish::kKernel || finish_ == Finish::kAtomic) total_ = add_array<float>("total", 1);
    if (finish_ == Finish::kKernel) {
      blocks_done_ = add_array<u32>("blocks_done", 1);
      set_bytes(spec.device, blocks_done_, 0);
    }
  }

  void spoil() override {
    for (const Pass& pass : passes_) poison(spec_.device, pass.partial);
    poison(spec_.device, total_);
  }

  void run() override {
    if (finish_ == Finish::kKernel)
      return launch(shape_, in_.data, n_, passes_[0].partial.data, blocks_done_.data, total_.data);
    if (finish_ == Finish::kAtomic) {
      set_bytes(spec_.device, total_, 0);
      return launch(shape_, in_.data, n_, total_.data);
    }
    View<float> in = in_;
    for (const Pass& pass : passes_) {
      launch(pass.shape, in.data, in.size, pass.partial.data);
      in = pass.partial;
    }
    if (finish_ != Finish::kHost) return;
    copy(spec_.device, on_host_.view(), in);
    spec_.device.synchronize();
    host_total_ = std::reduce(on_host_.data(), on_host_.data() + in.size);
  }

 private:
  struct Pass {
    Launch shape;
    View<float> partial;
  };

  void plan_passes() {
    for (std::size_t count = passes_.back().partial.size; count > 1; count = passes_.back().partial.size) {
      const Launch shape = launch_for(*spec_.directives, {count}, spec_.gpu);
      if (shape.blocks() >= count) {
        throw KernelFailure(
            KernelFailure::Kind::kRefused,
            formatted("with `@finish passes`, each pass must leave fewer sums than it takes, but at "
                      "n = {} @grid gives {}",
                      with_commas(count), counted(shape.blocks(), "block")));
      }
      passes_.push_back({shape, add_array<float>("partial", shape.blocks())});
    }
    total_ = passes_.back().partial;
  }

  Verdict check_answer() const override {
    return check_exact_sum(finish_ == Finish::kHost ? host_total_ : download(spec_.device, total_)[0],
                           expected_);
  }

  Finish finish_;
  View<float> in_;
  std::vector<Pass> passes_;
  View<float> total_;
  View<u32> blocks_done_;
  Pinned<float> on_host_;
  float host_total_ = 0;
  double expected_;
};

double term_of(vec2 pair) { return double{pair.x} + pair.y; }
template <class T>
T term_of(T sum) {
  return sum;
}

/// Each block writes a Partial, which the host adds up.
template <class A, class B, class Partial>
class DotProblem final : public Problem {
 public:
  explicit DotProblem(const ProblemSpec& spec)
      : Problem(spec, sizeof(A) + sizeof(B)),
        a_(add_array<A>("a", n_)),
        b_(add_array<B>("b", n_)),
        on_host_(spec.device, shape_.blocks()) {
    if (kIntegers || spec.timed) {
      fill_powers(spec.device, a_, b_);
    } else if constexpr (!kIntegers) {
      // Rounding would hide a lost term of i times i^2. These products add up exactly, and none is 0.
      fill_with_quarters(spec.device, a_, 0);
      fill_with_quarters(spec.device, b_, n_);
      for (std::size_t i = 0; i < n_; ++i) sum_of_products_ += random_odd(i) * random_odd(n_ + i) / 16.0;
    }
    seal_inputs();
    partial_ = add_array<Partial>("partial", shape_.blocks());
  }

  void spoil() override { poison(spec_.device, partial_); }

  void run() override {
    launch(shape_, a_.data, b_.data, n_, partial_.data);
    copy(spec_.device, on_host_.view(), partial_);
    spec_.device.synchronize();
    Total total = 0;
    for (std::size_t i = 0; i < partial_.size; ++i) total += term_of(on_host_.data()[i]);
    total_ = total;
  }

 private:
  static constexpr bool kIntegers = std::is_same_v<Partial, u128>;
  using Total = decltype(term_of(Partial{}));

  Verdict check_answer() const override {
    if constexpr (kIntegers) {
      return check_exact_dot(total_, n_);
    } else {
      if (!spec_.timed) return check_exact_sum(total_, sum_of_products_);
      const std::size_t running = n_ / (shape_.blocks() * shape_.threads_per_block()) + shape_.blocks();
      return check_dot(total_, n_, std::is_same_v<Partial, float> ? running + shape_.threads_per_block() : 8);
    }
  }

  View<A> a_;
  View<B> b_;
  View<Partial> partial_;
  Pinned<Partial> on_host_;
  Total total_ = 0;
  double sum_of_products_ = 0;
};

}  // namespace

std::unique_ptr<Problem> reduction_problem(const ProblemSpec& spec) {
  return std::make_unique<ReductionProblem>(spec);
}

std::unique_ptr<Problem> dot_problem(const ProblemSpec& spec) {
  switch (spec.directives->sum) {
    case Sum::kDouble:
      return std::make_unique<DotProblem<float, float, double>>(spec);
    case Sum::kFloat2:
      return std::make_unique<DotProblem<float, float, vec2>>(spec);
    case Sum::kUint128:
      return std::make_unique<DotProblem<u32, u64, u128>>(spec);
    default:
      return std::make_unique<DotProblem<float, float, float>>(spec);
  }
}

}  // namespace lucida::lab::live
