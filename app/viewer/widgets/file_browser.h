// The contents of a dialog that picks a file to open, or a name to save under.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "app/viewer/session/background.h"

namespace lucida::viewer {

struct FileRequest {
  std::string title;
  /// Of the button that accepts: "Open".
  std::string verb;
  /// The kinds to list, in lower case with their dots.
  std::vector<std::string> extensions;
  /// A folder, or a file in one whose name is offered.
  std::filesystem::path start;
  /// Takes the path. It is one that the user typed or picked, and need not exist.
  std::function<void(const std::string&)> accept;
};

/// A typed path without the spaces and quotes that come along when one is pasted, and with "~/" expanded.
std::string bare_path(std::string_view typed);

class FileBrowser {
 public:
  void show(FileRequest request);
  bool shown() const { return request_.has_value(); }
  bool busy() const { return listing_.busy(); }
  void draw(std::span<const std::filesystem::path> recent);

 private:
  struct Entry {
    std::string name;
    bool folder = false;
    std::uintmax_t bytes = 0;
  };

  static std::vector<Entry> list(const std::filesystem::path& folder,
                                 const std::vector<std::string>& extensions, Progress& progress);
  void enter(const std::filesystem::path& folder);
  void draw_places(std::span<const std::filesystem::path> recent);
  /// True on a double click on a file.
  bool draw_entries();
  void accept();

  std::optional<FileRequest> request_;
  std::filesystem::path folder_;
  std::string name_;
  bool focus_name_ = false;
  std::vector<Entry> entries_;
  std::string problem_;
  Background<std::vector<Entry>> listing_;
};

}  // namespace lucida::viewer
