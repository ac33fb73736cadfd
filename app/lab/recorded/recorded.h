// Figures that were measured on an H100, for the rows that a machine with no GPU skips.
#pragma once

#include "app/lab/demo.h"

namespace lucida::lab {

/// All that the demo's figures depend on, as "KEY=VALUE, KEY=VALUE".
std::string bench_settings(const DemoInfo& demo, const DemoInput& input);

/// The demo, with VariantResult::recorded set in the rows that it skips for want of a GPU.
DemoInfo with_recordings(const DemoInfo& demo);

}  // namespace lucida::lab
