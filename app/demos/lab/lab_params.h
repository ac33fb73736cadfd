// Declarations of the kinds of parameter that the lab's demos have in common.
#pragma once

#include "app/params/params.h"
#include "kernels/lab/variant.h"

namespace lucida::lab {

/// More elements than any memory holds.
constexpr double kLongest = 0x1p40;

ParamSpec whole_param(std::string key, std::string label, std::int64_t value, double min, double max,
                      std::string help);
ParamSpec choice_param(std::string key, std::string label, std::string value,
                       std::vector<std::string> choices, std::string help);
ParamSpec switch_param(std::string key, std::string label, std::string help);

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
