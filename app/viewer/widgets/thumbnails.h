// Buttons that show small pictures, which are made in the background once they are in sight.
#pragma once

#include <map>
#include <string_view>

#include <imgui.h>

#include "app/viewer/display/window.h"
#include "app/viewer/engine/thumbnailer.h"

namespace lucida::viewer {

/// The pictures lie in ImGui's atlas, one for each ID that has been drawn.
class Thumbnails {
 public:
  explicit Thumbnails(std::function<void()> wake = Window::wake) : maker_(std::move(wake)) {}

  /// `key` stands for all that the picture depends on. When it changes, `source` is run again, and the old
  /// picture stays meanwhile. `size` is the picture's. The caption goes under it and is its ID; if it is
  /// empty, the caller pushes one. With no source it is blank.
  bool button(std::string_view caption, std::string_view key, const ThumbnailSource& source, ImVec2 size,
              bool chosen = false);

 private:
  struct Entry {
    /// Of the last picture that was started.
    std::string key;
    ivec2 size{0};
    ImFontAtlasRectId rect = ImFontAtlasRectId_Invalid;
  };

  void take_picture();

  std::map<ImGuiID, Entry> entries_;
  ImGuiID making_ = 0;
  Thumbnailer maker_;
};

/// Call before item `index` of a grid that shares the window's width. Returns the item's width.
float grid_cell(std::size_t index, std::size_t columns);

}  // namespace lucida::viewer
