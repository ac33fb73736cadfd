// The kernels that come with Lucida, and the headers that picture kernels include.
#pragma once

#include "app/base/params.h"
#include "app/lab/live/program.h"

namespace lucida::lab::live {

/// Of the picture kernels.
const std::vector<std::string>& example_names();
KernelSource example_source(std::string_view name);

/// By the names that they are included by.
std::vector<std::pair<std::string_view, std::string_view>> picture_headers();

/// A file to start from: a copy of a built-in variant, or for a picture of an example. With no name, the
/// first. Throws a UsageError that lists the names.
std::string starter_text(const Task& task, std::string_view name, const Params& params);

}  // namespace lucida::lab::live
