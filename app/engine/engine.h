// The render thread: edits in, frames and statistics out. No call here waits for rendering.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>

#include "app/engine/frame.h"
#include "app/engine/job.h"
#include "app/engine/progression.h"

namespace lucida {

class Engine {
 public:
  /// `wake` is called on the render thread when there is a new frame, result or error.
  explicit Engine(std::function<void()> wake);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  /// Waits for the batch or the variant in progress.
  ~Engine();

  /// Replaces any job not yet started, and returns this edit's number. A demo with no picture is timed at
  /// once.
  u64 submit(Job job);
  /// Times the demo's variants. The picture pauses meanwhile, so that they have the device to themselves.
  void start_bench();
  /// Takes effect after the variant in progress.
  void stop_bench();

  /// The newest whole picture; null if the demo has none yet.
  std::shared_ptr<const Frame> take_frame();
  EngineStatus status() const;

 private:
  void run();
  /// Sleeps until there is work; false once the engine is closing.
  bool await_work(std::optional<Job>& job, bool& bench);
  void adopt(Job job);
  void render();
  void publish_frame();
  void bench();
  void fail(const std::string& message);

  const std::function<void()> wake_;

  // Shared between the threads.
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Job> pending_;
  u64 edits_ = 0;
  bool bench_wanted_ = false;
  bool bench_stopped_ = false;
  bool closing_ = false;
  std::shared_ptr<const Frame> frame_;
  bool frame_taken_ = true;
  EngineStatus status_;

  // The render thread's own.
  Job job_;
  u64 job_edit_ = 0;
  Device device_;
  std::string device_name_;
  std::optional<Progression> progression_;
  u64 published_version_ = 0;
  FramePool pool_;

  std::thread thread_;
};

}  // namespace lucida
