// A row of a benchmark.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <variant>

#include "kernels/core/vec.h"

namespace lucida::render {

/// One checked and timed variant.
struct VariantResult {
  enum class Status { kOk, kWrong, kSkipped };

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
};

/// Takes each result as it is ready; returns false to stop the run.
using ResultSink = std::function<bool(const VariantResult&)>;

}  // namespace lucida::render
