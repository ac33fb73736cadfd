// The render thread: edits in, frames and statistics out. Only await_preview() waits for rendering.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "app/viewer/engine/frame.h"
#include "app/viewer/engine/job.h"
#include "app/viewer/engine/progression.h"

namespace lucida::viewer {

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
  /// Waits at most this long for the first picture of the last job.
  void await_preview(double most_ms);
  /// Times the demo's variants. The picture pauses meanwhile, so that they have the device to themselves.
  void start_bench();
  /// Takes effect after the variant in progress.
  void stop_bench();

  /// Runs `task` on the render thread and on the device of the latest job, while the picture waits. If it
  /// runs out of memory, the picture gives up its own and the task runs once more. One task at a time.
  std::future<void> lend_device(std::function<void(const Device&)> task);
  /// Keeps EngineStatus::probe on this point, given as shares of the picture's width and height.
  void probe(std::optional<vec2> point);

  /// Runs `task` on the render thread between two batches, once the renderer has the jobs submitted so far.
  /// The result is false if it could not run, since a demo is shown or the renderer has failed.
  std::future<bool> query(std::function<void(const RayCaster&)> task);
  /// Whether frames are to carry Frame::nodes. It never restarts the picture.
  void show_nodes(bool wanted);

  /// The newest whole picture; null if the demo has none yet.
  std::shared_ptr<const Frame> take_frame();
  EngineStatus status() const;

 private:
  struct Loan {
    std::function<void(const Device&)> task;
    std::promise<void> outcome;
  };
  struct Query {
    std::function<void(const RayCaster&)> task;
    /// The job that it waits for.
    u64 edit = 0;
    std::promise<bool> answered;
  };
  struct Work {
    std::optional<Job> job;
    std::optional<Loan> loan;
    bool bench = false;
  };

  void run();
  /// Sleeps until there is work; nothing once the engine is closing.
  std::optional<Work> await_work();
  /// Under the lock: the final picture must wait for something that the window has asked for.
  bool interrupted() const;
  void adopt(Job job);
  void start_picture();
  void render();
  void finish();
  void publish_frame();
  void answer_queries();
  void supply_nodes();
  void read_probe();
  void lend(Loan& loan);
  void bench();
  void fail(const std::exception& error);

  const std::function<void()> wake_;

  // Shared between the threads.
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Job> pending_;
  Job latest_;
  u64 edits_ = 0;
  /// The newest edit that has had its first picture, or will get none.
  u64 previewed_edit_ = 0;
  std::condition_variable previewed_;
  std::optional<Loan> loan_;
  /// Set while the final picture is being made.
  Progress* finishing_ = nullptr;
  std::optional<vec2> probe_point_;
  bool probe_stale_ = false;
  std::deque<Query> queries_;
  bool nodes_wanted_ = false;
  /// The node layer has been asked for since the render thread last looked.
  bool nodes_asked_ = false;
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
  std::optional<double> pose_ms_;
  /// A scene or a demo has been freed since the heap was last trimmed.
  bool trim_due_ = false;
  FramePool pool_;

  std::thread thread_;
};

}  // namespace lucida::viewer
