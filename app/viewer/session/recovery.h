// Keeps a copy of unsaved edits on disk, and finds the copy that a viewer which died has left.
#pragma once

#include <cstdio>
#include <filesystem>
#include <future>
#include <memory>
#include <optional>
#include <string>

#include "app/project/document.h"
#include "app/viewer/session/project_on_disk.h"

namespace lucida::viewer {

/// Each viewer holds a lock on its own copy, which the system frees when the process ends in any way.
class Recovery {
 public:
  struct Orphan {
    /// A project file.
    std::filesystem::path file;
    /// The one that the edits were meant for.
    ProjectOnDisk project;
    std::string name;
  };

  /// Claims the newest copy in `folder` that has no owner, so that no other viewer offers it too.
  explicit Recovery(std::filesystem::path folder);

  const std::optional<Orphan>& orphan() const { return orphan_; }
  /// The orphan has been opened: its file is this viewer's copy from now on.
  void adopt_orphan();
  void delete_orphan();

  /// Starts writing the copy, unless it is up to date or the last write is still under way. Throws an Error
  /// if that write failed.
  void keep(const project::Document& document, const ProjectOnDisk& project, const std::string& name);
  /// Removes the copy. The destructor does not, since it also runs when an exception ends the program.
  void clear();

 private:
  /// STEM.lucida, and beside it the locked STEM.owner, which holds the project's path, the name and the
  /// project's digest.
  struct Slot {
    struct Close {
      void operator()(std::FILE* file) const { std::fclose(file); }
    };

    std::string stem;
    std::unique_ptr<std::FILE, Close> lock;

    static Slot claim(std::string stem);
    void remove();
  };

  void write(const std::string& text, const std::string& owner);

  const std::filesystem::path folder_;
  std::optional<Orphan> orphan_;
  Slot orphan_slot_;
  std::optional<project::Document> kept_;
  /// The writing thread's while writing_ is valid.
  Slot slot_;
  std::future<void> writing_;
};

}  // namespace lucida::viewer
