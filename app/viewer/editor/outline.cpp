#include "app/viewer/editor/outline.h"

#include <utility>

#include "app/viewer/editor/painter.h"

namespace lucida::edit {
namespace {

/// With more pieces than this it is foliage or fur, which an outline would only bury.
constexpr std::size_t kMaxSegments = 40000;

}  // namespace

void Outline::draw(const EditorContext& context, const Region& picture,
                   const std::shared_ptr<const NodeLayer>& layer) {
  const Selection& selection = context.selection;
  if (!layer || selection.empty()) return;
  const PosedScene& posed = context.posed();
  const bool reselected = std::exchange(selection_version_, selection.version()) != selection.version();
  const bool stale = watch_.update(posed.scene()).structure || reselected;
  if (stale) covered_.clear();
  if (stale || layer != layer_) {
    layer_ = layer;
    segments_ = contour(*layer, [&](u32 node) {
      if (node >= covered_.size()) covered_.resize(node + 1);
      Covered& known = covered_[node];
      if (known == Covered::kUnknown)
        known = selection.covers(posed.scene(), {node}) ? Covered::kYes : Covered::kNo;
      return known == Covered::kYes;
    });
  }
  ImDrawList* canvas = ImGui::GetBackgroundDrawList();
  const Painter painter(picture.min, canvas);
  canvas->PushClipRect(picture.min, picture.max);
  if (!segments_.empty() && segments_.size() <= kMaxSegments) {
    const vec2 size(picture.size().x, picture.size().y);
    painter.outline(segments_, size / vec2(layer->size()), size);
  } else if (const Bounds box = posed.bounds(selection.active()); !box.empty()) {
    painter.brackets(context.view(), box, faded(kSelectedColor, 0.7F));
  }
  canvas->PopClipRect();
}

}  // namespace lucida::edit
