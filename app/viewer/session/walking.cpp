#include "app/viewer/session/walking.h"

#include <algorithm>

namespace lucida::viewer {
namespace {

// In eye heights.
constexpr float kBodyRadius = 0.12F;
constexpr float kHighestStep = 0.18F;
/// Above the second riser of a staircase, which would else be a wall.
constexpr float kKnee = 0.27F;
constexpr float kHalfSole = 0.04F;

constexpr vec3 kSkywards{0, 1, 0};
/// The normal's y at a slope of 45 degrees.
constexpr float kSteepestFloor = 0.7F;
constexpr int kMostStrides = 8;

/// The highest under the heel and the toe, so that a gap between boards or treads swallows nobody.
std::optional<float> floor_at(const Walker& walker, vec3 heading, const ObstacleFinder& find) {
  std::optional<float> highest;
  for (const float along : {-kHalfSole, kHalfSole}) {
    const vec3 knee = walker.feet + walker.height * (along * heading + kKnee * kSkywards);
    const std::optional<Obstacle> floor = find(knee, -kSkywards);
    if (!floor) continue;
    // A steep slope can only be gone down.
    const float most = floor->normal.y > kSteepestFloor ? kInfinity : walker.feet.y;
    highest = std::max(highest.value_or(-kInfinity), std::min(knee.y - floor->distance, most));
  }
  return highest;
}

/// Nothing level, such as a table top, is between the knee and the eye.
bool has_headroom(const Walker& walker, vec3 offset, const ObstacleFinder& find) {
  const std::optional<Obstacle> above =
      find(walker.feet + offset + kKnee * walker.height * kSkywards, kSkywards);
  return !above || above->distance > (1 - kKnee) * walker.height;
}

/// The wall that the body would touch first within `reach`, with the distance that is left until then.
std::optional<Obstacle> wall_ahead(const Walker& walker, vec3 heading, float reach,
                                   const ObstacleFinder& find) {
  std::optional<Obstacle> nearest;
  for (const float level : {kKnee, 0.6F, 1.0F}) {
    const std::optional<Obstacle> hit = find(walker.feet + level * walker.height * kSkywards, heading);
    if (!hit || hit->normal.y > kSteepestFloor) continue;
    const vec3 across(hit->normal.x, 0, hit->normal.z);
    const vec3 normal = dot(across, heading) < 0 ? normalize(across) : -heading;
    // A wall that is met at a slant is touched sooner, but its plane may end before that.
    const float slant = std::max(-dot(normal, heading), 0.25F);
    const float room = std::max(hit->distance - kBodyRadius * walker.height / slant, 0.0F);
    if (room < (nearest ? nearest->distance : reach)) nearest = {room, normal};
  }
  return nearest;
}

/// Returns what is left of `by` along a wall that has stopped it.
vec3 stride(Walker& walker, vec3 by, const ObstacleFinder& find) {
  const float reach = length(by);
  if (!(reach > 1e-6F * walker.height)) return vec3(0);
  const vec3 heading = by / reach;
  const std::optional<Obstacle> wall = wall_ahead(walker, heading, reach, find);
  const float gone = wall ? wall->distance : reach;
  Walker next{walker.feet + gone * heading, walker.height};
  if (gone > 0) {
    next.feet.y = floor_at(next, heading, find).value_or(walker.feet.y);
    if (next.feet.y > walker.feet.y + kHighestStep * walker.height) return vec3(0);
    // Whoever is under something already may leave.
    if (!has_headroom(next, 0.5F * kBodyRadius * walker.height * heading, find) &&
        has_headroom(walker, vec3(0), find))
      return vec3(0);
  }
  walker = next;
  return wall ? (reach - gone) * (heading - dot(heading, wall->normal) * wall->normal) : vec3(0);
}

}  // namespace

Walker standing_under(vec3 eye, float height, float lowest, const ObstacleFinder& find) {
  const std::optional<Obstacle> floor = find(eye, -kSkywards);
  const vec3 feet(eye.x, floor ? eye.y - floor->distance : lowest, eye.z);
  const std::optional<Obstacle> ceiling = floor ? find(eye, kSkywards) : std::nullopt;
  return {feet, ceiling ? std::clamp(0.9F * (floor->distance + ceiling->distance), 0.01F * height, height)
                        : height};
}

Walker walked(Walker walker, vec3 by, const ObstacleFinder& find) {
  // No stride is longer than a tread is deep.
  const float needed = std::ceil(length(by) / (0.1F * walker.height));
  for (int i = 0; i < static_cast<int>(std::min<float>(needed, kMostStrides)); ++i)
    stride(walker, stride(walker, by / needed, find), find);
  return walker;
}

}  // namespace lucida::viewer
