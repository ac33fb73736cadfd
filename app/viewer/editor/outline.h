// Outlines the selected nodes and all that is under them, where the frame on the screen shows them.
#pragma once

#include <memory>
#include <unordered_map>

#include "app/viewer/editor/context.h"
#include "app/viewer/editor/geometry/contour.h"
#include "app/viewer/editor/node_watch.h"
#include "app/viewer/widgets/widgets.h"

namespace lucida::viewer::edit {

class Outline {
 public:
  /// `layer` is that of the frame on the screen, and null until the engine has made one. A box stands in for
  /// a selection that is out of sight behind something.
  void draw(const EditorContext& context, const Region& picture,
            const std::shared_ptr<const NodeLayer>& layer);

 private:
  enum class Covered : u8 { kUnknown, kNo, kYes, kIfTwin };

  void index_selection(const EditorContext& context);
  void trace(const EditorContext& context);

  NodeWatch watch_;
  u64 selection_version_ = 0;
  /// By node, for those that the layer has shown.
  std::vector<Covered> covered_;
  /// The covered nodes by their origin. A fresh duplicate lies just where its twin does, and the layer names
  /// either of them.
  std::unordered_multimap<u32, Id<scene::Node>> by_origin_;
  std::shared_ptr<const NodeLayer> layer_;
  std::vector<Segment> segments_;
};

}  // namespace lucida::viewer::edit
