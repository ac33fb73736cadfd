#include "app/viewer/engine/engine.h"

#include <algorithm>
#include <utility>

#include "app/render/bench.h"
#include "app/viewer/engine/heap.h"

namespace lucida::viewer {

Engine::Engine(std::function<void()> wake) : wake_(std::move(wake)), thread_([this] { run(); }) {}

Engine::~Engine() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
    if (finishing_ != nullptr) finishing_->cancel();
  }
  changed_.notify_one();
  thread_.join();
}

u64 Engine::submit(Job job) {
  const std::scoped_lock lock(mutex_);
  if (finishing_ != nullptr && (restarts(latest_, job) || alters_picture(latest_, job))) finishing_->cancel();
  latest_ = job;
  pending_ = std::move(job);
  changed_.notify_one();
  return ++edits_;
}

void Engine::start_bench() {
  const std::scoped_lock lock(mutex_);
  bench_wanted_ = true;
  if (finishing_ != nullptr) finishing_->cancel();
  changed_.notify_one();
}

void Engine::stop_bench() {
  const std::scoped_lock lock(mutex_);
  bench_wanted_ = false;
  bench_stopped_ = true;
}

std::future<void> Engine::lend_device(std::function<void(const Device&)> task) {
  const std::scoped_lock lock(mutex_);
  loan_ = Loan{.task = std::move(task)};
  if (finishing_ != nullptr) finishing_->cancel();
  changed_.notify_one();
  return loan_->outcome.get_future();
}

void Engine::probe(std::optional<vec2> point) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(probe_point_, point) == point) return;
  if (!point) status_.probe.reset();
  probe_stale_ = point.has_value();
  if (probe_stale_) changed_.notify_one();
}

std::future<bool> Engine::query(std::function<void(const RayCaster&)> task) {
  const std::scoped_lock lock(mutex_);
  queries_.push_back({std::move(task), edits_});
  if (finishing_ != nullptr) finishing_->cancel();
  changed_.notify_one();
  return queries_.back().answered.get_future();
}

void Engine::show_nodes(bool wanted) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(nodes_wanted_, wanted) || !wanted) return;
  if (finishing_ != nullptr && frame_ && frame_->nodes && frame_->nodes->size() == frame_->full_size) return;
  nodes_asked_ = true;
  if (finishing_ != nullptr) finishing_->cancel();
  changed_.notify_one();
}

std::shared_ptr<const Frame> Engine::take_frame() {
  const std::scoped_lock lock(mutex_);
  frame_taken_ = true;
  return frame_;
}

EngineStatus Engine::status() const {
  const std::scoped_lock lock(mutex_);
  EngineStatus status = status_;
  if (finishing_ != nullptr) status.finishing = finishing_->share();
  return status;
}

void Engine::run() {
  while (std::optional<Work> work = await_work()) {
    try {
      if (work->job) adopt(std::move(*work->job));
      if (work->loan) lend(*work->loan);
      if (work->bench) bench();
      answer_queries();
      supply_nodes();
      read_probe();
      if (progression_ && !progression_->finished()) render();
    } catch (const std::exception& error) {
      fail(error);
    }
    const bool idle = !progression_ || progression_->finished();
    if (idle && std::exchange(trim_due_, false)) trim_heap();
  }
  progression_.reset();
}

void Engine::await_preview(double most_ms) {
  std::unique_lock lock(mutex_);
  previewed_.wait_for(lock, std::chrono::duration<double, std::milli>(most_ms),
                      [this] { return previewed_edit_ == edits_; });
}

bool Engine::interrupted() const {
  return closing_ || pending_ || loan_ || bench_wanted_ || !queries_.empty() || nodes_asked_;
}

std::optional<Engine::Work> Engine::await_work() {
  std::unique_lock lock(mutex_);
  Work work;
  if (progression_ && progression_->previewing() && !closing_) return work;
  previewed_edit_ = job_edit_;
  previewed_.notify_all();

  if (progression_ && !progression_->finished()) {
    changed_.wait_for(lock, std::chrono::duration<double, std::milli>(progression_->pause_ms()),
                      [this] { return interrupted(); });
  } else if (!interrupted()) {
    status_.activity = Activity::kIdle;
    lock.unlock();
    wake_();
    lock.lock();
    changed_.wait(lock, [this] { return interrupted() || probe_stale_; });
  }
  if (closing_) return std::nullopt;
  if (pending_) {
    work.job = std::exchange(pending_, std::nullopt);
    job_edit_ = edits_;
  } else if (loan_) {
    work.loan = std::exchange(loan_, std::nullopt);
  } else if (std::exchange(bench_wanted_, false) && job_edit_ > 0) {
    work.bench = true;
    bench_stopped_ = false;
  }
  return work;
}

void Engine::adopt(Job job) {
  // After a failure, such as a missing denoiser, any new picture setting is worth a try.
  const bool restart =
      restarts(job_, job) || (!progression_ && has_picture(job.demo) && alters_picture(job_, job));
  const bool altered = !restart && alters_picture(job_, job);
  const bool new_demo = job.demo != job_.demo;
  const bool new_device = job.device != device_name_;
  const bool new_scene = job.scene.meshes != job_.scene.meshes || job.scene.images != job_.scene.images;
  const bool posed = progression_ && !new_demo && !new_device && !new_scene && job.attempt == job_.attempt &&
                     (job.scene != job_.scene || job.time != job_.time);
  const bool retried = job.attempt != job_.attempt;
  trim_due_ |= new_demo || new_scene;
  pose_ms_.reset();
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
      status_.pose_ms.reset();
    }
    if (new_demo) frame_.reset();
    if (restart) {
      status_.error.clear();
      status_.fault = Fault::kNoFault;
      status_.fresh_results = 0;
      if (new_demo || !has_picture(job_.demo)) bench_wanted_ = !has_picture(job_.demo);
    }
  }
  if (!restart) {
    if (progression_ && altered) progression_->retarget(job_.input);
    return;
  }
  if (new_demo || new_device || retried) progression_.reset();
  if (new_device) {
    pool_ = {};
    device_ = {};
    device_name_.clear();
    device_ = Device::open(job_.device);
    device_name_ = job_.device;
    const std::scoped_lock lock(mutex_);
    status_.device = device_;
  }
  if (has_picture(job_.demo)) start_picture();
  if (posed && job_.demo == nullptr) pose_ms_ = progression_->sync_ms();
}

void Engine::start_picture() {
  if (!progression_) {
    progression_.emplace(job_.demo, device_);
    published_version_ = 0;
  }
  progression_->restart(job_);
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
    status_.progressive = progression_->refines();
    status_.divider = progression_->divider();
    if (working) status_.batch_ms = watch.ms();
    if (pose_ms_) status_.pose_ms = pose_ms_;
    // Refinements that nobody looks at, as when the window is minimised, are not worth a copy.
    wanted = wanted || frame_taken_;
  }
  if (wanted && progression_->stats().samples > 0 && progression_->version() != published_version_) {
    publish_frame();
  }
  if (progression_->done() && progression_->settled()) finish();
}

void Engine::finish() {
  Progress progress;
  {
    const std::scoped_lock lock(mutex_);
    if (interrupted()) return;
    status_.activity = Activity::kFinishing;
    finishing_ = &progress;
  }
  wake_();
  std::exception_ptr failure;
  try {
    progression_->finish(progress);
  } catch (const std::exception&) {
    failure = std::current_exception();
  }
  {
    const std::scoped_lock lock(mutex_);
    finishing_ = nullptr;
  }
  if (!failure) return publish_frame();
  if (!progress.cancelled()) std::rethrow_exception(failure);
}

void Engine::publish_frame() {
  std::unique_lock lock(mutex_);
  const bool nodes_wanted = nodes_wanted_;
  lock.unlock();
  if (nodes_wanted && progression_->nodes_due()) progression_->trace_nodes();
  const render::Picture& picture = progression_->picture();
  const ivec2 full_size = progression_->full_size(picture);
  // Room for the full size at once, so that leaving a preview allocates nothing.
  std::shared_ptr<Frame> frame = pool_.acquire(device_, pixel_count(full_size));
  frame->size = picture.size;
  frame->full_size = full_size;
  frame->radiance = picture.radiance;
  frame->transparent = picture.transparent;
  frame->plate = picture.plate;
  frame->divider = progression_->divider();
  frame->samples = progression_->stats().samples;
  frame->edit = job_edit_;
  frame->pose_ms = pose_ms_;
  frame->nodes = progression_->nodes();
  copy(device_, frame->storage.view(), {picture.pixels.data, frame->pixels().size});
  device_.synchronize();
  published_version_ = progression_->version();
  lock.lock();
  frame_ = std::move(frame);
  frame_taken_ = false;
  probe_stale_ = probe_point_.has_value();
  lock.unlock();
  read_probe();
  wake_();
}

void Engine::answer_queries() {
  for (;;) {
    std::unique_lock lock(mutex_);
    if (queries_.empty() || queries_.front().edit > job_edit_) return;
    Query query = std::move(queries_.front());
    queries_.pop_front();
    lock.unlock();
    const std::optional<RayCaster> rays = progression_ ? progression_->rays() : std::nullopt;
    try {
      if (rays) query.task(*rays);
    } catch (const std::exception&) {
      query.answered.set_value(false);
      throw;
    }
    query.answered.set_value(rays.has_value());
    wake_();
  }
}

/// Publishes the picture again with the node layer that it lacks, rather than wait for the next sample.
void Engine::supply_nodes() {
  {
    const std::scoped_lock lock(mutex_);
    nodes_asked_ = false;
    if (!nodes_wanted_) return;
  }
  if (progression_ && progression_->nodes_due() && !progression_->previewing() &&
      progression_->stats().samples > 0)
    publish_frame();
}

void Engine::read_probe() {
  std::unique_lock lock(mutex_);
  if (!std::exchange(probe_stale_, false) || !frame_ || !progression_) return;
  // Between frames the AOVs have moved on; the next frame brings the probe up to date.
  if (!progression_->holds_picture() || progression_->version() != published_version_) return;
  const std::shared_ptr<const Frame> frame = frame_;
  const vec2 point = *probe_point_;
  lock.unlock();
  const ivec2 at = glm::clamp(ivec2(point * vec2(frame->size)), ivec2(0), frame->size - 1);
  const std::size_t index = static_cast<std::size_t>(at.y) * frame->size.x + at.x;
  Probe found{.pixel = ivec2(point * vec2(frame->full_size)),
              .value = download(device_, View<const vec4>{frame->pixels().data + index, 1}).front()};
  if (const View<const kernels::Aovs> aovs = progression_->picture().aovs; index < aovs.size) {
    found.aovs = download(device_, View<const kernels::Aovs>{aovs.data + index, 1}).front();
  }
  lock.lock();
  if (probe_point_) status_.probe = found;
}

void Engine::lend(Loan& loan) {
  {
    const std::scoped_lock lock(mutex_);
    status_.activity = Activity::kLent;
  }
  bool gave_way = false;
  try {
    const Device device = job_.device == device_name_ ? device_ : Device::open(job_.device);
    try {
      loan.task(device);
    } catch (const std::exception& error) {
      if (!progression_ || fault_of(error, device) != Fault::kOutOfMemory) throw;
      progression_.reset();
      pool_ = {};
      gave_way = true;
      loan.task(device);
    }
    loan.outcome.set_value();
  } catch (const std::exception& error) {
    loan.outcome.set_exception(std::current_exception());
    if (!still_works(device_)) return fail(error);
  }
  wake_();
  if (gave_way) start_picture();
}

void Engine::bench() {
  if (!has_variants(job_.demo) || job_.device != device_name_) return;
  {
    const std::scoped_lock lock(mutex_);
    status_.activity = Activity::kBenchmarking;
    status_.fresh_results = 0;
    if (progression_ || !has_picture(job_.demo)) {
      status_.error.clear();
      status_.fault = Fault::kNoFault;
    }
  }
  wake_();
  bool stopped = false;
  const render::ResultSink sink = [&](const render::VariantResult& result) {
    {
      const std::scoped_lock lock(mutex_);
      // Rows are replaced one by one, so the table does not blink while a slider is dragged.
      status_.results.resize(std::max(status_.results.size(), status_.fresh_results + 1));
      status_.results[status_.fresh_results++] = result;
      stopped = closing_ || bench_stopped_ || (pending_ && restarts(job_, *pending_));
      // An edit that was undone before it was read restarts nothing, so ask for the rerun here.
      if (stopped && !bench_stopped_ && !has_picture(job_.demo)) bench_wanted_ = true;
    }
    wake_();
    return !stopped;
  };
  try {
    const Params& params = job_.input.params;
    if (job_.demo != nullptr) {
      job_.demo->bench(device_, job_.input, sink);
    } else {
      bench_renderer(device_, job_.scene, render::settings_from(params), job_.input.size,
                     params[&lab::BenchSettings::runs], sink);
    }
  } catch (const std::exception& error) {
    const Fault fault = fault_of(error, device_);
    const std::scoped_lock lock(mutex_);
    status_.error = error.what();
    status_.fault = fault;
  }
  const std::scoped_lock lock(mutex_);
  if (!stopped) status_.results.resize(status_.fresh_results);
}

void Engine::fail(const std::exception& error) {
  const Fault fault = fault_of(error, device_);
  // A demo that threw may be half-way through a change; the next edit builds it afresh.
  progression_.reset();
  const std::scoped_lock lock(mutex_);
  status_.error = error.what();
  status_.fault = fault;
}

}  // namespace lucida::viewer
