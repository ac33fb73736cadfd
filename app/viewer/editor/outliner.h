// The scene's hierarchy as a tree to select, rename, hide and reparent in. Only the rows in sight cost time.
#pragma once

#include "app/viewer/editor/context.h"
#include "app/viewer/editor/outliner_rows.h"

namespace lucida::viewer::edit {

class Outliner {
 public:
  /// At most `height` tall.
  void draw(EditorContext& context, float height);

 private:
  struct Rename {
    Id<scene::Node> node;
    std::string text;
    /// Its box has yet to take the keyboard.
    bool starting = true;
  };

  /// What the rows asked for. It waits until they are drawn, since it may change them.
  struct Requests {
    std::optional<Id<scene::Node>> new_parent;
    bool menu = false;
  };

  void follow(EditorContext& context);
  void scroll_to_revealed();
  void draw_rows(EditorContext& context, Requests& requests);
  void draw_row(EditorContext& context, std::size_t index, Requests& requests);
  void take_pointer(EditorContext& context, std::size_t index, bool clicked, Requests& requests);
  void select_row(Selection& selection, std::size_t index);
  void draw_name_box(EditorContext& context, float width);

  OutlinerRows rows_;
  std::string filter_;
  /// That of the last selection which was made here or revealed.
  u64 selection_version_ = 0;
  Id<scene::Node> revealed_;
  /// Where a range that is selected with Shift starts.
  Id<scene::Node> anchor_;
  std::optional<Rename> rename_;
};

}  // namespace lucida::viewer::edit
