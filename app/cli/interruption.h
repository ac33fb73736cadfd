// What Ctrl-C and SIGTERM do to a command that writes files.
#pragma once

#include <atomic>

#include "kernels/core/progress.h"

namespace lucida::cli {

/// From now on, either signal ends the process at once, leaving no half-written file.
void quit_cleanly_on_signals();

/// From now on the first Ctrl-C only sets finish_flag(). So that a checkpoint can be saved, the first SIGTERM
/// only cancels signal_progress(), if `term_too`.
void defer_first_signal(bool term_too);
const std::atomic<bool>& finish_flag();
Progress& signal_progress();

/// As a shell reports the signal that was deferred: 130 or 143.
int interrupted_status();

}  // namespace lucida::cli
