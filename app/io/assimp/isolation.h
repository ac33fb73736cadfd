// Runs a parser that Lucida cannot vouch for in a child process, where a crash, an endless loop or a false
// size ends nothing but that process.
#pragma once

#include <functional>

#include "app/io/reading/loading.h"

namespace lucida::io::assimp {

struct Caps {
  /// On top of what the process has already.
  u64 memory_bytes = 0;
  u64 cpu_seconds = 0;
};

/// Returns what `work` returns, and throws the Error or UsageError that it throws. Its other effects are
/// lost. The child has one thread, and must use neither the thread pool nor CUDA. Cancelling kills it.
/// `work` must not sleep or wait: that is taken for a lock that another thread held at the fork, which the
/// child would never get, and the work starts again in a new child.
Bytes run_isolated(const std::function<Bytes()>& work, const Caps& caps, const Loading& loading);

}  // namespace lucida::io::assimp
