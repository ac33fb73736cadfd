// Declarations of the kinds of parameter that the lab's demos have in common.
#pragma once

#include "app/base/builders.h"
#include "kernels/lab/variant.h"

namespace lucida::lab {

/// More elements than any memory holds.
constexpr double kLongest = 0x1p40;

/// DEMO.length.
ParamSpec length_param(const std::string& demo, std::int64_t value, double max = kLongest);
/// DEMO.block: any size, or a power of two for a tree.
ParamSpec block_param(const std::string& demo);
ParamSpec tree_block_param(const std::string& demo);
/// DEMO.blocks.
ParamSpec blocks_param(const std::string& demo);

/// DEMO.block, of either kind, and DEMO.blocks.
LaunchShape launch_shape(const Params& params, const std::string& demo);

}  // namespace lucida::lab
