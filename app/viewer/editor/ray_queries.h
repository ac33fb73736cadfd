// Questions to the render thread about what rays meet. Each answer is acted on in a later frame.
#pragma once

#include <deque>

#include "app/viewer/engine/engine.h"

namespace lucida::viewer::edit {

class RayQueries {
 public:
  explicit RayQueries(Engine& engine) : engine_(engine) {}

  /// `work(const RayCaster&)` runs on the render thread, and poll() hands its result to `then`. Neither runs
  /// while the renderer is stopped by a failure.
  template <class Work, class Then>
  void ask(const Work& work, const Then& then) {
    const auto result = std::make_shared<std::invoke_result_t<Work, const RayCaster&>>();
    pending_.push_back({engine_.query([result, work](const RayCaster& rays) { *result = work(rays); }),
                        [result, then] { then(*result); }});
  }
  /// Acts on the answers that have come, in the order of their questions.
  void poll();
  /// No answer that is still to come will be acted on.
  void forget() { pending_.clear(); }

  bool pending() const { return !pending_.empty(); }
  /// How long the oldest open question has waited; 0 if there is none.
  double waited_ms() const { return pending() ? pending_.front().age.ms() : 0; }

 private:
  struct Pending {
    std::future<bool> answered;
    std::function<void()> then;
    Stopwatch age;
  };

  Engine& engine_;
  std::deque<Pending> pending_;
};

}  // namespace lucida::viewer::edit
