// Polls work that runs on another thread.
#pragma once

#include <chrono>
#include <future>

namespace lucida {

template <class Future>
bool is_ready(const Future& future) {
  return future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace lucida
