// A project's file, and what it held when this viewer last read or wrote it.
#pragma once

#include <filesystem>
#include <string>

namespace lucida::viewer {

struct ProjectOnDisk {
  /// Absolute; empty if there is no project.
  std::filesystem::path path;
  /// Of the content, so that a file which was only touched or checked out again counts as the same.
  std::string digest;

  /// Call before the file is read, so that a save in the meantime counts as a change.
  static ProjectOnDisk as_it_is(const std::filesystem::path& path);
  /// Something else has been saved there since. A file that is gone has nothing to lose.
  bool changed() const;
};

}  // namespace lucida::viewer
