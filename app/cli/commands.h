// The commands that run a demo without a window.
#pragma once

#include "app/cli/options.h"

namespace lucida::cli {

/// Renders until the sample or time limit, saves each output and reports.
void render(const Options& options);

/// Reports every variant of the chosen demos, then throws an Error if any gave a wrong answer.
void bench(const Options& options);

}  // namespace lucida::cli
