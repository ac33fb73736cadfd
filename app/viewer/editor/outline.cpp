#include "app/viewer/editor/outline.h"

#include <utility>

namespace lucida::edit {
namespace {

/// With more pieces than this it is foliage or fur, which an outline would only bury.
constexpr std::size_t kMaxSegments = 40000;

}  // namespace

void Outline::draw(const std::shared_ptr<const NodeLayer>& layer, const PosedScene& posed,
                   const Selection& selection, const Projection& view, const Painter& painter) {
  if (selection.empty()) {
    *this = {};
    return;
  }
  if (!layer) return;
  const bool reselected = std::exchange(selection_version_, selection.version()) != selection.version();
  const bool stale = watch_.update(posed.scene()).structure || reselected;
  if (stale) covered_.clear();
  if (stale || layer != layer_) {
    layer_ = layer;
    segments_ = contour(*layer, [&](u32 node) {
      if (node >= covered_.size()) covered_.resize(node + 1);
      Covered& known = covered_[node];
      if (known == Covered::kUnknown) known = selection.covers(posed.scene(), {node}) ? Covered::kYes : Covered::kNo;
      return known == Covered::kYes;
    });
  }
  if (!segments_.empty() && segments_.size() <= kMaxSegments)
    return painter.outline(segments_, vec2(view.size()) / vec2(layer->size()), view.size());
  if (const Bounds box = posed.bounds(selection.active()); !box.empty())
    painter.brackets(view, box, faded(kSelectedColor, 0.7F));
}

}  // namespace lucida::edit
