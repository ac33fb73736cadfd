// A sample of a scene's surfaces, from which its outline and its kind of shape are judged.
#pragma once

#include <vector>

#include "app/scene/posed_scene.h"

namespace lucida::render {

struct Survey {
  Bounds bounds;
  /// In the world: every corner of what is visible, or an even share of a large scene's.
  std::vector<vec3> points;
  /// The mean normal by area, which is short for a closed surface.
  vec3 facing{0};
  /// The mean by area of the darkest channel of its colours, with textures counting as mid-tones.
  float paleness = 0;
  /// Things stand on a floor of its own that is much wider than they are. Then `bounds` and `points` are
  /// theirs.
  bool has_floor = false;
  /// Single-sided walls that face inwards enclose much of its box.
  bool is_room = false;
};

/// It visits each node, and a bounded number of triangles.
Survey survey(const scene::PosedScene& posed);

}  // namespace lucida::render
