// The path tracer's pages, in the order in which a picture is usually made.
#pragma once

#include "app/viewer/editor/editor.h"
#include "app/viewer/editor/node_watch.h"
#include "app/viewer/files/file_actions.h"

namespace lucida {

/// The scene's name and size, and its models' warnings.
class SceneSummary {
 public:
  void draw(const Session& session);

 private:
  /// Counting visits the siblings of all that has moved, so it waits for a change that can alter the count.
  edit::NodeWatch watch_;
  Table<Mesh> meshes_;
  u64 triangles_ = 0;
};

void draw_light_page(Session& session, Editor& editor, FileActions& files);
void draw_objects_page(Editor& editor);
void draw_camera_page(Session& session, Editor& editor);
void draw_picture_page(Params& params);

}  // namespace lucida
