// Runs a demo's variants one by one: checks each, times it, and hands its row to the viewer or command line.
#pragma once

#include "app/lab/demos/verdict.h"
#include "kernels/lab/variant.h"

namespace lucida::lab {

/// The note of a CUDA variant's row when the device is the CPU.
constexpr const char* kNeedsGpu = "needs a CUDA GPU";

/// How to judge the variants of one problem.
struct Trial {
  /// Bytes that a run must read and write; 0 if that says nothing of it.
  double bytes = 0;
  /// Those bytes pass through the device's main memory, so the copy is their limit.
  bool against_copy = true;
  /// Spoils the output, so that no variant passes on the work of the one before.
  std::function<void()> spoil;
  std::function<Verdict()> check;
  /// Rays that the last run traced, if it traces any.
  std::function<u64()> rays;
  /// As VariantResult::problem.
  std::string problem;
};

double median_of(std::vector<double> values);

class Table {
 public:
  Table(Device device, const Params& params, render::ResultSink sink);

  /// Adds the row of a large copy, which later rows on the chosen device are held against.
  void measure_limit();

  /// Where to run a problem that takes `bytes` of memory: on the chosen device and, to compare with a GPU, on
  /// the CPU before it. Throws an Error if it does not fit the chosen device.
  std::vector<Device> devices(double bytes);

  /// Adds the row of a variant that belongs to `on`. With no GPU in use, a CUDA variant's row says skipped.
  void measure(const Device& on, const std::string& name, RunsOn runs_on, const std::string& idea,
               const std::function<Launched()>& run, const Trial& trial);

  template <class Args>
  void measure(const Device& on, Variants<Args> variants, const Args& args, const Trial& trial,
               const std::string& prefix = "") {
    for (const Variant<Args>& variant : variants) {
      const auto run = [&] { return variant.run(on, args); };
      measure(on, prefix + variant.name, variant.runs_on, variant.idea, run, trial);
    }
  }

  void skip(const Device& on, const std::string& name, const std::string& reason,
            const std::string& problem = "");

 private:
  void add(const render::VariantResult& row);
  render::VariantResult time_copy() const;
  render::VariantResult run_trial(const Device& on, const std::function<Launched()>& run,
                                  const Trial& trial) const;

  Device device_;
  int runs_;
  render::ResultSink sink_;
  /// The sink wants no more rows.
  bool stopped_ = false;
  /// Why the last problem is not compared with the CPU.
  std::optional<std::string> cpu_left_out_;
  std::optional<double> copy_gb_per_s_;
};

}  // namespace lucida::lab
