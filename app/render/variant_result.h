// A row of a benchmark.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "kernels/core/vec.h"

namespace lucida::render {

struct Recording;

/// One checked and timed variant.
struct VariantResult {
  enum class Status { kOk, kWrong, kSkipped };
  struct Launch {
    u64 blocks = 0;
    unsigned block = 0;
    /// Those that the launch asks for, beyond what the kernel declares.
    u64 shared_bytes = 0;
  };

  std::string variant;
  /// Where it ran, as Device::id() gives it.
  std::string device;
  Status status = Status::kSkipped;
  /// The answer that was checked.
  std::variant<std::monostate, u64, double> value;
  std::optional<double> median_ms;
  std::optional<double> gb_per_s;
  std::optional<double> mrays_per_s;
  /// Throughput over the limit measured in the same run.
  std::optional<double> share_of_limit;
  std::optional<int> registers;
  std::optional<double> occupancy;
  /// Why it was skipped, or what else a reader should know.
  std::string note;
  /// Names what it computes, in a demo that has several problems. Only rows of one problem compare.
  std::string problem;
  /// It is the copy that share_of_limit refers to.
  bool is_limit = false;
  /// Each timed run.
  std::vector<double> runs_ms;
  /// Of the main kernel.
  std::optional<Launch> launch;
  /// For a row that was skipped for want of a GPU.
  std::shared_ptr<const Recording> recorded;
};

/// What a variant measured on another machine.
struct Recording {
  std::string card;
  /// The demo's parameters then, as "KEY=VALUE, KEY=VALUE".
  std::string settings;
  /// They are those of the skipped row too.
  bool same_settings = false;
  VariantResult row;

  /// What must be said wherever its figures are shown.
  std::string caption() const {
    return "Recorded on another machine (" + card + ") with " + settings +
           (same_settings ? "." : ". Those are not the present settings.");
  }
};

/// Takes each result as it is ready; returns false to stop the run.
using ResultSink = std::function<bool(const VariantResult&)>;

}  // namespace lucida::render
