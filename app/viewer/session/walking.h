// A person on foot in the scene, who follows floors and stairs and stops at walls. +Y is up.
#pragma once

#include <functional>
#include <optional>

#include "kernels/core/vec.h"

namespace lucida::viewer {

struct Obstacle {
  float distance = 0;
  /// Facing the ray.
  vec3 normal{0};
};
/// The first surface along a ray of unit direction.
using ObstacleFinder = std::function<std::optional<Obstacle>(vec3 origin, vec3 direction)>;

/// An adult's, in metres. All of a walker's other lengths are in proportion to their eye height.
constexpr float kEyeHeight = 1.65F;

struct Walker {
  vec3 feet{0};
  /// Of the eye above the feet, in scene units.
  float height = kEyeHeight;
};

/// Stands on what is under `eye`, or else at the level `lowest`, and stoops if the ceiling is low.
Walker standing_under(vec3 eye, float height, float lowest, const ObstacleFinder& find);
/// Goes `by` a level distance, sliding along what is in the way. Where there is no floor, it keeps its level.
Walker walked(Walker walker, vec3 by, const ObstacleFinder& find);

}  // namespace lucida::viewer
