#include "app/scene/animation.h"

#include <algorithm>
#include <cmath>

#include <glm/gtc/quaternion.hpp>

#include "app/scene/properties.h"

namespace lucida::scene {
namespace {

glm::dquat quaternion(const glm::dvec4& v) { return normalize(glm::dquat(v.w, v.x, v.y, v.z)); }
glm::dvec3 three(const std::vector<double>& v) { return {v[0], v[1], v[2]}; }
glm::dvec4 four(const std::vector<double>& v) { return {v[0], v[1], v[2], v[3]}; }

}  // namespace

glm::dmat4 Transform::matrix() const {
  glm::dmat4 result = mat4_cast(quaternion(rotation));
  for (int axis = 0; axis < 3; ++axis) result[axis] *= scale[axis];
  result[3] = glm::dvec4(translation, 1);
  return result;
}

std::vector<double> Channel::at(double seconds) const {
  const std::size_t parts = interpolation == Interpolation::kCubicSpline ? 3 : 1;
  const std::size_t width = values.size() / (times.size() * parts);
  const auto part = [&](std::size_t key, std::size_t which) {
    const float* first = values.data() + (key * parts + which) * width;
    return std::vector<double>(first, first + width);
  };
  const std::size_t next = std::ranges::upper_bound(times, static_cast<float>(seconds)) - times.begin();
  std::vector<double> from = part(next == 0 ? 0 : next - 1, parts / 2);
  if (next == 0 || next == times.size() || interpolation == Interpolation::kStep) return from;

  const std::vector<double> to = part(next, parts / 2);
  const double span = times[next] - times[next - 1];
  const double t = (seconds - times[next - 1]) / span;
  if (parts == 3) {
    const std::vector<double> leaving = part(next - 1, 2);
    const std::vector<double> arriving = part(next, 0);
    for (std::size_t c = 0; c < width; ++c) {
      from[c] = std::lerp(from[c], to[c], t * t * (3 - 2 * t)) +
                span * t * (1 - t) * ((1 - t) * leaving[c] - t * arriving[c]);
    }
  } else if (target == Target::kRotation) {
    const glm::dquat q = slerp(quaternion(four(from)), quaternion(four(to)), t);
    from = {q.x, q.y, q.z, q.w};
  } else {
    for (std::size_t c = 0; c < width; ++c) from[c] = std::lerp(from[c], to[c], t);
  }
  return from;
}

bool Animation::transform_at(u32 clip, double seconds, glm::dmat4& transform) const {
  using enum Channel::Target;
  Transform now = rest;
  bool moved = false;
  for (const Channel& channel : channels) {
    if (channel.clip != clip || channel.target == kWeights || channel.target == kProperty) continue;
    const std::vector<double> value = channel.at(seconds);
    if (channel.target == kTranslation) now.translation = three(value);
    if (channel.target == kRotation) now.rotation = four(value);
    if (channel.target == kScale) now.scale = three(value);
    moved = true;
  }
  if (moved) transform = now.matrix();
  return moved;
}

bool Animation::weights_at(u32 clip, double seconds, std::vector<float>& weights) const {
  bool moved = false;
  for (const Channel& channel : channels) {
    const bool single =
        channel.target == Channel::Target::kProperty && channel.property == Property::kMorphWeight;
    if (channel.clip != clip || (channel.target != Channel::Target::kWeights && !single)) continue;
    const std::vector<double> value = channel.at(seconds);
    if (!single) weights.assign(value.begin(), value.end());
    if (single && channel.slot < weights.size()) weights[channel.slot] = static_cast<float>(value[0]);
    moved = true;
  }
  return moved;
}

}  // namespace lucida::scene
