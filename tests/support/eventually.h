// Waits for another thread or process to bring something about.
#pragma once

#include <chrono>
#include <thread>

namespace lucida::test {

/// False only after a time that no working program needs, even on a loaded machine.
template <class Condition>
bool eventually(const Condition& holds, std::chrono::milliseconds interval = std::chrono::milliseconds(2)) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(interval);
  }
  return true;
}

}  // namespace lucida::test
