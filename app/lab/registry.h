// The list of demos, and the parameters that they share.
#pragma once

#include <string_view>
#include <vector>

#include "app/lab/demo.h"

namespace lucida {

/// The path tracer comes first.
const std::vector<DemoInfo>& demos();
/// Throws a UsageError that lists the names.
const DemoInfo& find_demo(std::string_view name);

/// Parameters that belong to no one demo: render.spp, render.seconds, render.seed, bench.runs and view.*.
const std::vector<ParamSpec>& common_params();
/// The common parameters and those of every demo, at their defaults.
Params all_params();

}  // namespace lucida
