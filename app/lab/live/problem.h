// A task at one size: its guarded arrays, the launches that make a run, and the CPU's answer.
#pragma once

#include <deque>
#include <memory>

#include "app/lab/demos/verdict.h"
#include "app/lab/live/guarded_array.h"
#include "app/lab/live/launch_shape.h"

namespace lucida::lab::live {

/// Queues the user's kernel. `arguments` point to its parameters' values.
using Launcher = std::function<void(const Launch&, void** arguments)>;

struct ProblemSpec {
  Device device;
  GpuSize gpu;
  const Directives* directives = nullptr;
  Launcher launch;
  ProblemSize size;
  /// Of αx + βy.
  float alpha = 1;
  float beta = 1;
  /// It is the size that is timed, whose inputs are those of the built-in variants.
  bool timed = false;
};

class Problem {
 public:
  Problem(const Problem&) = delete;
  Problem& operator=(const Problem&) = delete;
  virtual ~Problem() = default;

  /// So that no run passes on the work of the one before.
  virtual void spoil() = 0;
  virtual void run() = 0;
  /// Once the device has finished.
  Verdict check() const;
  const std::deque<GuardedArray>& arrays() const { return arrays_; }
  /// That a run must read and write.
  double bytes() const { return bytes_; }

 protected:
  Problem(ProblemSpec spec, double bytes_per_element);

  virtual Verdict check_answer() const = 0;

  template <class T>
  View<T> add_array(const char* name, std::size_t count) {
    return arrays_.emplace_back(spec_.device, name, count, sizeof(T), static_cast<u32>(arrays_.size()))
        .template view<T>();
  }
  /// The arrays so far are inputs, and hold their values.
  void seal_inputs();

  template <class... Arguments>
  void launch(const Launch& shape, Arguments... values) const {
    // The driver reads as many bytes as a parameter has, so a length serves for an int too.
    void* arguments[] = {static_cast<void*>(&values)...};
    spec_.launch(shape, arguments);
  }

  const ProblemSpec spec_;
  const std::size_t n_;
  const Launch shape_;

 private:
  double bytes_;
  std::deque<GuardedArray> arrays_;
  /// What the inputs held, unless they are large.
  std::vector<std::vector<u32>> inputs_;
};

/// Throws an Error if it does not fit, or its launch shape cannot serve.
std::unique_ptr<Problem> make_problem(const ProblemSpec& spec);

/// The sizes that catch the usual mistakes, smallest first.
std::vector<ProblemSize> awkward_sizes(TaskKind kind);
/// "at n = 33".
std::string size_text(TaskKind kind, ProblemSize size);

}  // namespace lucida::lab::live
