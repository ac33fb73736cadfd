// The names of the files that an export writes.
#pragma once

#include "app/batch/export.h"

namespace lucida::batch {

/// One empty name if the views are not exported one by one.
std::vector<std::string> take_names(const Sequence& sequence);

/// A frame's pictures, or with no frame the videos. `take` is one of take_names().
std::vector<std::filesystem::path> files_of(const ExportJob& job, const std::string& take,
                                            std::optional<int> frame);

/// The files that these frames go to: the videos, and then each frame's pictures, view after view.
std::vector<std::filesystem::path> output_files(const ExportJob& job, Range frames);

/// And none of them is empty.
bool all_exist(std::span<const std::filesystem::path> files);

}  // namespace lucida::batch
