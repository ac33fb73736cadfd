// What Ctrl-C and SIGTERM do to a command that writes files. SIGHUP acts as SIGTERM does, except under nohup.
#pragma once

#include <atomic>

#include "kernels/core/progress.h"

namespace lucida::cli {

/// From now on, each signal ends the process at once, leaving no half-written file.
void quit_cleanly_on_signals();

/// Finishing only sets finish_flag(), and cancelling only cancels signal_progress().
enum class Response { kQuit, kFinish, kCancel };

/// From now on, this is what the first signal does. A second one quits.
void defer_first_signal(Response to_interrupt, Response to_term);
const std::atomic<bool>& finish_flag();
Progress& signal_progress();

/// As a shell reports the signal that was deferred: 129, 130 or 143.
int interrupted_status();

}  // namespace lucida::cli
