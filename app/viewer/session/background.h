// Runs slow work on a thread of its own, one piece at a time, with the newest request winning.
#pragma once

#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <utility>

#include "app/base/futures.h"
#include "kernels/core/progress.h"

namespace lucida::viewer {

/// Used from one thread. The destructor cancels the piece in progress and waits for it.
template <class Result>
class Background {
 public:
  using Work = std::function<Result(Progress&)>;

  Background() = default;
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  ~Background() { cancel(); }

  /// Cancels whatever was requested before.
  void request(Work work) {
    cancel();
    next_ = std::move(work);
    if (!running_.valid()) start_next();
  }

  /// A result that is still unread will never be delivered.
  void cancel() {
    next_ = nullptr;
    progress_->cancel();
  }

  bool busy() const { return next_ || (running_.valid() && !progress_->cancelled()); }
  /// From 0 to 1.
  float share() const { return next_ ? 0 : progress_->share(); }

  /// The newest request's result if it is ready. Throws what the work threw.
  std::optional<Result> poll() {
    if (!running_.valid() || !is_ready(running_)) return std::nullopt;
    if (!progress_->cancelled()) return running_.get();
    running_ = {};
    if (next_) start_next();
    return std::nullopt;
  }

 private:
  void start_next() {
    progress_ = std::make_unique<Progress>();
    running_ = std::async(std::launch::async, std::exchange(next_, nullptr), std::ref(*progress_));
  }

  Work next_;
  std::unique_ptr<Progress> progress_ = std::make_unique<Progress>();
  std::future<Result> running_;
};

}  // namespace lucida::viewer
