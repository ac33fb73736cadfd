// What the render thread is asked to do, and what it reports back.
#pragma once

#include <string>
#include <vector>

#include "app/demos/demo.h"

namespace lucida {

/// The whole state, not a difference, so any job can replace an unread one.
struct Job {
  /// Outlives the engine.
  const DemoInfo* demo = nullptr;
  /// As Device::open() takes it.
  std::string device;
  DemoInput input;
};

/// True if a picture or timings made for `before` are of no use for `after`.
bool restarts(const Job& before, const Job& after);

enum class Activity { kIdle, kPreparing, kRendering, kBenchmarking };

struct EngineStatus {
  /// The edit, the demo and the device that the rest speaks of.
  u64 edit = 0;
  const DemoInfo* demo = nullptr;
  Device device;
  Activity activity = Activity::kIdle;
  DemoStats stats;
  bool progressive = true;
  int divider = 1;
  /// Of the last call of Demo::advance().
  double batch_ms = 0;
  /// The first `fresh_results` belong to the latest run and the current parameters; the rest are older.
  std::vector<VariantResult> results;
  std::size_t fresh_results = 0;
  /// Why the work stopped. An edit that restarts it clears this.
  std::string error;
};

}  // namespace lucida
