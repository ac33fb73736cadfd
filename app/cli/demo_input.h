// Turns the command line into what a demo starts from.
#pragma once

#include "app/cli/options.h"

namespace lucida::cli {

/// Loads the scene if the demo uses one, prints its warnings, and lets it set the camera and the light.
DemoInput demo_input(const Options& options, const DemoInfo& demo, ivec2 default_size);

}  // namespace lucida::cli
