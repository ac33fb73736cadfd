// Opens the device that the command line asks for.
#pragma once

#include "app/cli/options.h"

namespace lucida::cli {

/// If the GPU that was asked for fails, the Error says what to do.
Device open_device(const Options& options);

}  // namespace lucida::cli
