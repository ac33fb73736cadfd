// Checks a user's kernel against the CPU's answer and times it, as a row of its demo's table.
#pragma once

#include "app/base/params.h"
#include "app/lab/live/compiler.h"
#include "app/render/variant_result.h"

namespace lucida::lab::live {

enum class Outcome { kRight, kWrong, kFault, kTimeout, kNotCompiled, kNotRun };

/// As JSON has it.
const char* outcome_name(Outcome outcome);
Outcome outcome_of(const KernelFailure& failure);

struct RaceResult {
  Outcome outcome = Outcome::kNotRun;
  /// Its note says why, if it is not right.
  render::VariantResult row;
  /// By printf.
  std::string printed;
};

/// The row of a kernel that has not run: its name, registers and occupancy.
RaceResult unraced(const Program& program, const Device& device);
/// The row with the problem and the limit that its task's built-in rows have.
render::VariantResult placed_among(render::VariantResult row, const Task& task,
                                   std::span<const render::VariantResult> built_in);

struct SweepPoint {
  unsigned threads = 0;
  RaceResult result;
};

/// Used from one thread at a time.
class Racer {
 public:
  /// With the CPU, nothing is run.
  explicit Racer(const Device& device);

  /// At the size that the parameters give its demo. A kernel's failure is a result; any other throws.
  RaceResult race(const Program& program, const Params& params, const Progress& progress = {});
  /// Compiles and races it with blocks of 32 to 1024 threads.
  std::vector<SweepPoint> sweep(const Program& program, const Params& params, Compiler& compiler,
                                Progress& progress);
  const Device& device() const { return device_; }

 private:
  Device device_;
  TargetGpu gpu_;
  std::optional<Worker> worker_;
};

}  // namespace lucida::lab::live
