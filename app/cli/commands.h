// The commands that work on a scene or on files, without a window.
#pragma once

#include "app/cli/options.h"

namespace lucida::cli {

/// Renders until a limit is reached, saves each output and reports. Throws Cancelled after a signal, once all
/// that it could save is saved. A batch throws an Error at its end if any model has failed.
void render(const Options& options);

void merge(const Options& options);

/// Reports every variant of the chosen demos, then throws an Error if any gave a wrong answer.
void bench(const Options& options);

void info(const Options& options);

}  // namespace lucida::cli
