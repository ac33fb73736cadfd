// Asks the current GPU which form of this build's kernels it runs.
#pragma once

#include <string>

namespace lucida {

/// "native (sm_90)", "PTX (compute_75), compiled by the driver", or why no kernel can run.
std::string describe_gpu_code();

/// Whether the build has code that the current GPU can run. Throws a CudaError for any other fault.
bool has_gpu_code();

}  // namespace lucida
