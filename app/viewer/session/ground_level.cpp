#include "app/viewer/session/ground_level.h"

#include <algorithm>

namespace lucida::viewer {

GroundLevel::GroundLevel(scene::PosedScene posed) : posed_(std::move(posed)) { consider({}); }

void GroundLevel::consider(Id<scene::Node> top) {
  const float height = posed_.bounds(top).lo.y;
  if (!(height < height_)) return;
  height_ = height;
  for (lowest_ = top;;) {
    const std::span<const Id<scene::Node>> children = posed_.children(lowest_);
    const auto lower =
        std::ranges::find(children, height, [this](Id<scene::Node> id) { return posed_.bounds(id).lo.y; });
    if (lower == children.end()) return;
    lowest_ = *lower;
  }
}

std::optional<float> GroundLevel::under(const scene::Scene& scene) {
  const std::vector<Id<scene::Node>> changed = posed_.update(scene, posed_.time());
  if (std::ranges::binary_search(changed, lowest_) &&
      (scene.nodes.find(lowest_) == nullptr || !posed_.children(lowest_).empty() ||
       !(posed_.bounds(lowest_).lo.y <= height_))) {
    height_ = kInfinity;
    lowest_ = {};
    consider({});
  } else {
    // Many boxes are found faster all at once.
    if (changed.size() > scene.nodes.size() / 4) posed_.bounds();
    for (const Id<scene::Node> id : changed) {
      if (const scene::Node* node = scene.nodes.find(id); node != nullptr && material_of(*node)) consider(id);
    }
  }
  return is_finite(height_) ? std::optional(height_) : std::nullopt;
}

}  // namespace lucida::viewer
