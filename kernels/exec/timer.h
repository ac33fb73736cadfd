// Times queued work: CUDA events on a GPU, the steady clock on the CPU.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "kernels/exec/device.h"

struct CUevent_st;

namespace lucida {

/// Wall-clock time since construction.
class Stopwatch {
 public:
  double ms() const { return std::chrono::duration<double, std::milli>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// A moment in a device's queue of work.
class Timestamp {
 public:
  explicit Timestamp(Device device);

  void record();
  /// Waits until the device has reached this moment.
  double ms_since(const Timestamp& earlier) const;

 private:
  struct DestroyEvent {
    void operator()(CUevent_st* event) const;
  };

  Device device_;
  std::unique_ptr<CUevent_st, DestroyEvent> event_;
  std::chrono::steady_clock::time_point time_;
};

/// The median time of `runs` calls of `work`, after one that warms up. `prepare` runs untimed before each.
double median_ms(const Device& device, int runs, const std::function<void()>& work,
                 const std::function<void()>& prepare = {});

}  // namespace lucida
