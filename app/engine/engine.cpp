#include "app/engine/engine.h"

#include <utility>

namespace lucida {

Engine::Engine(std::function<void()> wake) : wake_(std::move(wake)), thread_([this] { run(); }) {}

Engine::~Engine() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  changed_.notify_one();
  thread_.join();
}

u64 Engine::submit(Job job) {
  const std::scoped_lock lock(mutex_);
  pending_ = std::move(job);
  changed_.notify_one();
  return ++edits_;
}

void Engine::start_bench() {
  const std::scoped_lock lock(mutex_);
  bench_wanted_ = true;
  changed_.notify_one();
}

void Engine::stop_bench() {
  const std::scoped_lock lock(mutex_);
  bench_wanted_ = false;
  bench_stopped_ = true;
}

std::shared_ptr<const Frame> Engine::take_frame() {
  const std::scoped_lock lock(mutex_);
  frame_taken_ = true;
  return frame_;
}

EngineStatus Engine::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

void Engine::run() {
  std::optional<Job> job;
  bool bench_now = false;
  while (await_work(job, bench_now)) {
    try {
      if (job) adopt(std::move(*job));
      if (bench_now) bench();
      if (progression_) render();
    } catch (const std::exception& error) {
      fail(error.what());
    }
  }
  progression_.reset();
}

bool Engine::await_work(std::optional<Job>& job, bool& bench) {
  std::unique_lock lock(mutex_);
  job.reset();
  bench = false;
  if (progression_ && progression_->previewing()) return !closing_;

  const auto asked = [this] { return closing_ || pending_ || bench_wanted_; };
  if (progression_ && !progression_->done()) {
    changed_.wait_for(lock, std::chrono::duration<double, std::milli>(progression_->pause_ms()), asked);
  } else if (!asked()) {
    status_.activity = Activity::kIdle;
    lock.unlock();
    wake_();
    lock.lock();
    changed_.wait(lock, asked);
  }
  if (pending_) {
    job = std::exchange(pending_, std::nullopt);
    job_edit_ = edits_;
  } else if (std::exchange(bench_wanted_, false) && job_.demo != nullptr) {
    bench = true;
    bench_stopped_ = false;
  }
  return !closing_;
}

void Engine::adopt(Job job) {
  const bool restart = restarts(job_, job);
  const bool new_demo = job.demo != job_.demo;
  const bool new_device = job.device != device_name_;
  const bool new_scene = job.input.scene != job_.input.scene;
  job_ = std::move(job);
  {
    const std::scoped_lock lock(mutex_);
    status_.edit = job_edit_;
    status_.demo = job_.demo;
    if (restart || progression_) status_.activity = Activity::kRendering;
    if (new_demo || new_device || new_scene) {
      if (restart) status_.activity = Activity::kPreparing;
      status_.results.clear();
      status_.stats = {};
    }
    if (new_demo) frame_.reset();
    if (restart) {
      status_.error.clear();
      status_.fresh_results = 0;
      if (new_demo || !job_.demo->create) bench_wanted_ = !job_.demo->create;
    }
  }
  if (!restart) {
    if (progression_) progression_->retarget(job_.input);
    return;
  }
  if (new_demo || new_device) progression_.reset();
  if (new_device) {
    pool_ = {};
    device_ = Device::open(job_.device);
    device_name_ = job_.device;
    const std::scoped_lock lock(mutex_);
    status_.device = device_;
  }
  if (!job_.demo->create) return;
  if (!progression_) {
    progression_.emplace(job_.demo->create(device_), device_);
    published_version_ = 0;
  }
  progression_->restart(job_.input);
}

void Engine::render() {
  const bool first = progression_->previewing();
  const Stopwatch watch;
  const bool working = !progression_->done() && progression_->pause_ms() <= 0;
  if (working) progression_->step();
  bool wanted = first || progression_->done() || progression_->pause_ms() > 0;
  {
    const std::scoped_lock lock(mutex_);
    status_.activity = Activity::kRendering;
    status_.stats = progression_->stats();
    status_.progressive = progression_->demo().progressive();
    status_.divider = progression_->divider();
    if (working) status_.batch_ms = watch.ms();
    // Refinements that nobody looks at, as when the window is minimised, are not worth a copy.
    wanted = wanted || frame_taken_;
  }
  if (wanted && progression_->stats().samples > 0 && progression_->version() != published_version_) {
    publish_frame();
  }
}

void Engine::publish_frame() {
  const Picture picture = progression_->demo().picture();
  const ivec2 full_size = progression_->full_size(picture);
  // Room for the full size at once, so that leaving a preview allocates nothing.
  std::shared_ptr<Frame> frame = pool_.acquire(device_, static_cast<std::size_t>(full_size.x) * full_size.y);
  frame->size = picture.size;
  frame->full_size = full_size;
  frame->radiance = picture.radiance;
  frame->divider = progression_->divider();
  frame->samples = progression_->stats().samples;
  frame->edit = job_edit_;
  copy(device_, frame->storage.view(), {picture.pixels.data, frame->pixels().size});
  device_.synchronize();
  published_version_ = progression_->version();
  {
    const std::scoped_lock lock(mutex_);
    frame_ = std::move(frame);
    frame_taken_ = false;
  }
  wake_();
}

void Engine::bench() {
  if (!job_.demo->bench || job_.device != device_name_) return;
  {
    const std::scoped_lock lock(mutex_);
    status_.activity = Activity::kBenchmarking;
    status_.fresh_results = 0;
    if (progression_ || !job_.demo->create) status_.error.clear();
  }
  wake_();
  bool stopped = false;
  const ResultSink sink = [&](const VariantResult& result) {
    {
      const std::scoped_lock lock(mutex_);
      // Rows are replaced one by one, so the table does not blink while a slider is dragged.
      status_.results.resize(std::max(status_.results.size(), status_.fresh_results + 1));
      status_.results[status_.fresh_results++] = result;
      stopped = closing_ || bench_stopped_ || (pending_ && restarts(job_, *pending_));
      // An edit that was undone before it was read restarts nothing, so ask for the rerun here.
      if (stopped && !bench_stopped_ && !job_.demo->create) bench_wanted_ = true;
    }
    wake_();
    return !stopped;
  };
  try {
    job_.demo->bench(device_, job_.input, sink);
  } catch (const std::exception& error) {
    const std::scoped_lock lock(mutex_);
    status_.error = error.what();
  }
  const std::scoped_lock lock(mutex_);
  if (!stopped) status_.results.resize(status_.fresh_results);
}

void Engine::fail(const std::string& message) {
  // A demo that threw may be half-way through a change; the next edit builds it afresh.
  progression_.reset();
  const std::scoped_lock lock(mutex_);
  status_.error = message;
}

}  // namespace lucida
