// The keyframes of a node or a material, and their values at a time.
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

/// See properties.h.
enum class Property : u8;

/// The keyframes of one property in one clip. Before the first key and after the last, the value holds still.
struct Channel {
  enum class Target : u8 { kTranslation, kRotation, kScale, kWeights, kProperty };
  enum class Interpolation : u8 { kStep, kLinear, kCubicSpline };

  /// An index into its model's clips. With kNone, its one key is a Property's value when no clip moves it.
  u32 clip = 0;
  Target target = Target::kTranslation;
  Interpolation interpolation = Interpolation::kLinear;
  /// In seconds; at least one.
  std::vector<float> times;
  /// For each key 3 numbers, 4 for a rotation, one for each morph target, or as many as the Property has. A
  /// spline's key has three times as many: an in-tangent, a value and an out-tangent.
  std::vector<float> values;
  /// For kProperty: which, and which of several that are alike.
  Property property{};
  u32 slot = 0;

  std::vector<double> at(double seconds) const;
};

/// All that animates one node, or one material.
struct Animation {
  /// Gives the properties that a clip leaves alone.
  Transform rest;
  std::vector<Channel> channels;
  /// For a material's: its index in Scene::file_materials.
  u32 material = kNone;

  /// Each leaves its last argument alone, and returns false, if the clip has no channel for it.
  bool transform_at(u32 clip, double seconds, glm::dmat4& transform) const;
  bool weights_at(u32 clip, double seconds, std::vector<float>& weights) const;
};

}  // namespace lucida::scene
