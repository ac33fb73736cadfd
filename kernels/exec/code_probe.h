// Asks the current GPU which form of this build's kernels it runs.
#pragma once

#include <string>

namespace lucida {

/// "native (sm_90)", "PTX (compute_75), compiled by the driver", or why no kernel can run.
std::string describe_gpu_code();

}  // namespace lucida
