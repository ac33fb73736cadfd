#include "kernels/exec/timer.h"

#include <algorithm>
#include <vector>

#include "kernels/exec/check.h"

namespace lucida {

void Timestamp::DestroyEvent::operator()(CUevent_st* event) const { cudaEventDestroy(event); }

Timestamp::Timestamp(Device device) : device_(std::move(device)) {
  if (!device_.is_cuda()) return;
  cudaEvent_t event = nullptr;
  LUCIDA_CUDA(cudaEventCreate(&event));
  event_.reset(event);
}

void Timestamp::record() {
  if (event_) {
    LUCIDA_CUDA(cudaEventRecord(event_.get(), device_.stream()));
  } else {
    time_ = std::chrono::steady_clock::now();
  }
}

double Timestamp::ms_since(const Timestamp& earlier) const {
  if (!event_) return std::chrono::duration<double, std::milli>(time_ - earlier.time_).count();
  float ms = 0;
  LUCIDA_CUDA(cudaEventSynchronize(event_.get()));
  LUCIDA_CUDA(cudaEventElapsedTime(&ms, earlier.event_.get(), event_.get()));
  return ms;
}

double median_ms(const Device& device, int runs, const std::function<void()>& work,
                 const std::function<void()>& prepare) {
  Timestamp start(device);
  Timestamp stop(device);
  std::vector<double> times;
  for (int run = 0; run <= std::max(runs, 1); ++run) {
    if (prepare) prepare();
    start.record();
    work();
    stop.record();
    const double ms = stop.ms_since(start);
    if (run > 0) times.push_back(ms);
  }
  std::ranges::sort(times);
  return (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;
}

}  // namespace lucida
