#include "app/viewer/editor/outline.h"

#include <algorithm>
#include <utility>

#include "app/scene/label_edits.h"
#include "app/viewer/editor/painter.h"

namespace lucida::viewer::edit {
namespace {

/// With more pieces than this it is foliage or fur, which an outline would only bury.
constexpr std::size_t kMaxSegments = 40000;

bool coincide(const scene::PosedScene& posed, Id<scene::Node> a, Id<scene::Node> b) {
  if (posed.world(a) != posed.world(b) || !posed.visible(b)) return false;
  return !posed.deforms(a) || !posed.deforms(b) || posed.deformation(a) == posed.deformation(b);
}

}  // namespace

void Outline::index_selection(const EditorContext& context) {
  covered_.clear();
  by_origin_.clear();
  for (const Id<scene::Node> top : topmost(context.scene(), context.selection.nodes())) {
    for (const Id<scene::Node> id : context.posed().subtree(top)) {
      if (const scene::Node& node = context.node(id); node.origin && material_of(node))
        by_origin_.emplace(node.origin.index, id);
    }
  }
}

void Outline::trace(const EditorContext& context) {
  const scene::PosedScene& posed = context.posed();
  const scene::Scene& scene = posed.scene();
  std::unordered_map<u32, bool> twins;
  segments_ = contour(*layer_, [&](u32 index) {
    if (index >= covered_.size()) covered_.resize(index + 1);
    Covered& known = covered_[index];
    if (known == Covered::kUnknown) {
      const scene::Node* node = scene.nodes.find({index});
      // A label has a frame of its own, and counts here as its surface.
      const Id<scene::Node> id = node != nullptr && is_label(*node) ? node->parent : Id<scene::Node>{index};
      known = context.selection.covers(scene, id)                          ? Covered::kYes
              : node != nullptr && by_origin_.contains(node->origin.index) ? Covered::kIfTwin
                                                                           : Covered::kNo;
    }
    if (known != Covered::kIfTwin) return known == Covered::kYes;
    const auto [twin, fresh] = twins.try_emplace(index);
    if (fresh) {
      const auto [begin, end] = by_origin_.equal_range(scene.nodes[{index}].origin.index);
      twin->second =
          std::any_of(begin, end, [&](const auto& entry) { return coincide(posed, {index}, entry.second); });
    }
    return twin->second;
  });
}

void Outline::draw(const EditorContext& context, const Region& picture,
                   const std::shared_ptr<const NodeLayer>& layer) {
  const Selection& selection = context.selection;
  if (!layer || selection.empty()) return;
  const scene::PosedScene& posed = context.posed();
  const bool reselected = std::exchange(selection_version_, selection.version()) != selection.version();
  const bool stale = watch_.update(posed.scene()).structure || reselected;
  if (stale) index_selection(context);
  if (std::exchange(layer_, layer) != layer || stale) trace(context);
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

}  // namespace lucida::viewer::edit
