// The commands for a user's own kernel.
#pragma once

#include "app/cli/options.h"
#include "app/lab/live/picture_kernel.h"

namespace lucida::cli {

/// Refuses to replace a file.
void new_kernel(const Options& options);

// These two report, and then throw an Error if the kernel is not right.
void check_kernel(const Options& options);
void bench_kernel(const Options& options);

/// What the document's demo draws with; null unless that is the one of picture kernels. Throws if the kernel
/// does not compile, or only the document asks for it.
std::shared_ptr<lab::live::PictureKernel> picture_kernel(const Options& options,
                                                         const project::Document& document);

}  // namespace lucida::cli
