#include "app/viewer/editor/ray_queries.h"

#include "app/base/futures.h"

namespace lucida::viewer::edit {

void RayQueries::poll() {
  while (pending() && is_ready(pending_.front().answered)) {
    Pending first = std::move(pending_.front());
    pending_.pop_front();
    if (first.answered.get()) first.then();
  }
}

}  // namespace lucida::viewer::edit
