// A render in progress as a file: a line that names the format, a line of JSON, then the picture's state.
#pragma once

#include <filesystem>
#include <optional>
#include <set>

#include "app/batch/fingerprint.h"

namespace lucida::batch {

struct Checkpoint {
  Fingerprint fingerprint;
  /// Of a sequence: each file that holds a finished frame, as file_record() gives it.
  std::set<std::string> files;
  /// False in one of release 0.1, which says only that the frames before `frame` were written.
  bool lists_files = true;
  /// The one that the rest is of.
  int frame = 0;
  /// Of this frame so far.
  u64 rays = 0;
  u64 nonfinite_samples = 0;
  double render_ms = 0;
  /// From Progressive::save(); empty before the frame's first sample.
  std::vector<std::byte> state;
};

/// It leaves out the folder, so that a sequence and its checkpoint may move.
std::string file_record(int frame, const std::filesystem::path& file, u32 checksum);

/// Returns the new file's seal. Leaves an existing file as it was if it fails.
u32 save_checkpoint(const std::filesystem::path& path, const Checkpoint& checkpoint);
/// The checksum that the file ends with, which tells one save from another. Nothing if there is none.
std::optional<u32> seal_of(const std::filesystem::path& path);

/// Throws an Error that names the file and says how to go on.
[[noreturn]] void refuse_checkpoint(const std::filesystem::path& path, std::string_view cause);

/// Nothing if the file is missing or empty. Throws if it is anything but a whole checkpoint of this
/// fingerprint.
std::optional<Checkpoint> load_checkpoint(const std::filesystem::path& path, const Fingerprint& fingerprint);

}  // namespace lucida::batch
