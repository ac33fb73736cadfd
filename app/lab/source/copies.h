// A built-in variant as a .cu file that stands alone and states its launch, cut from the source that was
// compiled.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "app/base/params.h"

namespace lucida::lab {

/// The rows of a task that have a copy, the plainest first. None for a name that is no task's.
std::vector<std::string> copyable_variants(std::string_view task);
/// With the launch shape that `params` give the row. Throws a UsageError, which lists the names, for an
/// unknown one.
std::string variant_copy(std::string_view task, std::string_view variant, const Params& params);
/// Nothing if the row has no copy.
std::optional<std::string> task_of(std::string_view demo, std::string_view variant);

}  // namespace lucida::lab
