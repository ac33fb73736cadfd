// Joins EXR files that hold ranges of one picture's samples.
#pragma once

#include "app/batch/sequence.h"

namespace lucida::batch {

struct MergeJob {
  std::vector<std::filesystem::path> parts;
  std::vector<std::filesystem::path> outputs;
  /// The user's values outrank the first part's: see merge_can_change().
  Params params;
  /// Missing samples are then a warning.
  bool allow_gaps = false;
};

struct MergeResult {
  ivec2 size{0};
  /// In order, with neighbours joined.
  std::vector<Range> ranges;
  int samples = 0;
  /// Linear RGB.
  vec3 mean{0};
  std::vector<std::string> warnings;
};

/// Only how the samples are shown or denoised.
bool merge_can_change(Param param);

/// Loads no scene. Throws an Error that names the files for an overlap, a gap or settings that differ.
MergeResult merge_parts(const Device& device, const MergeJob& job);

}  // namespace lucida::batch
