#include "app/viewer/editor/ray_queries.h"

namespace lucida::viewer::edit {

void RayQueries::poll() {
  while (pending() &&
         pending_.front().answered.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    Pending first = std::move(pending_.front());
    pending_.pop_front();
    if (first.answered.get()) first.then();
  }
}

}  // namespace lucida::viewer::edit
