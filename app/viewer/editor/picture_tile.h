// A square in the inspector that shows a picture, and takes one that is dropped on it.
#pragma once

#include "app/viewer/editor/context.h"

namespace lucida::viewer::edit {

/// An empty one, with neither a path nor an image, shows a plus.
struct TileContent {
  /// Of a picture of the scene.
  std::string path;
  /// Or else a name for another image, and what makes that.
  std::string key;
  ThumbnailSource source;
};

/// Returns true if it was clicked.
bool picture_tile(EditorContext& context, std::string_view caption, float side, const TileContent& content);
/// The path of a picture that was dropped on the tile just drawn.
std::optional<std::string> dropped_on_tile(EditorContext& context);
/// In red, if the picture could not be read.
void draw_picture_problem(const scene::Scene& scene, const std::string& path);

}  // namespace lucida::viewer::edit
