// Runs slow work on a thread of its own, one piece at a time, with the newest request winning.
#pragma once

#include <functional>
#include <future>
#include <optional>
#include <utility>

namespace lucida {

/// Used from one thread. The destructor waits for the piece in progress.
template <class Result>
class Background {
 public:
  /// A result that is still unread will never be delivered.
  void request(std::function<Result()> work) {
    next_ = std::move(work);
    if (!running_.valid()) start_next();
  }

  bool busy() const { return running_.valid(); }

  /// The newest request's result if it is ready. Throws what the work threw.
  std::optional<Result> poll() {
    if (!running_.valid() || running_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
      return std::nullopt;
    if (!next_) return running_.get();
    start_next();
    return std::nullopt;
  }

 private:
  void start_next() { running_ = std::async(std::launch::async, std::exchange(next_, nullptr)); }

  std::function<Result()> next_;
  std::future<Result> running_;
};

}  // namespace lucida
