// A render in progress as a file: a line that names the format, a line of JSON, then the picture's state.
#pragma once

#include <filesystem>
#include <optional>

#include "app/batch/fingerprint.h"

namespace lucida::batch {

struct Checkpoint {
  Fingerprint fingerprint;
  /// The frames before this one have been written.
  int frame = 0;
  /// Of this frame so far.
  u64 rays = 0;
  u64 nonfinite_samples = 0;
  double render_ms = 0;
  /// From Progressive::save(); empty before the frame's first sample.
  std::vector<std::byte> state;
};

/// Leaves an existing file as it was if it fails.
void save_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint);

/// Throws an Error that names the file and says how to go on.
[[noreturn]] void refuse_checkpoint(const std::filesystem::path& path, std::string_view cause);

/// Nothing if the file is missing or empty. Throws if it is anything but a whole checkpoint of this
/// fingerprint.
std::optional<Checkpoint> load_checkpoint(const std::filesystem::path& path, const Fingerprint& fingerprint);

}  // namespace lucida::batch
