// A node's keyframes, and their values at a time.
#pragma once

#include <vector>

#include <glm/mat4x4.hpp>

#include "kernels/core/vec.h"

namespace lucida::scene {

/// Scales, then rotates, then translates.
struct Transform {
  glm::dvec3 translation{0};
  /// A quaternion of any length: x, y, z, w.
  glm::dvec4 rotation{0, 0, 0, 1};
  glm::dvec3 scale{1};

  glm::dmat4 matrix() const;
};

/// The keyframes of one property in one clip. Before the first key and after the last, the value holds still.
struct Channel {
  enum class Target : u8 { kTranslation, kRotation, kScale, kWeights };
  enum class Interpolation : u8 { kStep, kLinear, kCubicSpline };

  /// An index into its model's clips.
  u32 clip = 0;
  Target target = Target::kTranslation;
  Interpolation interpolation = Interpolation::kLinear;
  /// In seconds; at least one.
  std::vector<float> times;
  /// For each key 3 numbers, 4 for a rotation, or one for each morph target. A spline's key has three times
  /// as many: an in-tangent, a value and an out-tangent.
  std::vector<float> values;

  std::vector<double> at(double seconds) const;
};

/// All that animates one node.
struct Animation {
  /// Gives the properties that a clip leaves alone.
  Transform rest;
  std::vector<Channel> channels;

  /// Each leaves its last argument alone, and returns false, if the clip has no channel for it.
  bool transform_at(u32 clip, double seconds, glm::dmat4& transform) const;
  bool weights_at(u32 clip, double seconds, std::vector<float>& weights) const;
};

}  // namespace lucida::scene
