#include "app/render/framing.h"

#include <algorithm>

#include <glm/trigonometric.hpp>

#include "kernels/light/skies.h"

namespace lucida::render {
namespace {

/// Of the picture's width or height. The rest is room for the shadow.
constexpr float kOutlineFill = 0.84F;

/// The apex of the nearest wedge of this slope that holds the points: its place along `axis`, and along z.
vec2 tightest_wedge(std::span<const vec3> points, int axis, float slope) {
  vec2 reach(-kInfinity);
  for (const vec3 p : points) reach = glm::max(reach, vec2(p[axis], -p[axis]) + slope * p.z);
  return {(reach.x - reach.y) / 2, (reach.x + reach.y) / (2 * slope)};
}

/// Where along `axis` an eye at this z has equal margins on both sides.
float centred(std::span<const vec3> points, int axis, float slope, float z) {
  float low = 0;
  for (int step = 0; step < 10; ++step) {
    const float middle = (low + slope) / 2;
    (tightest_wedge(points, axis, middle).y > z ? low : slope) = middle;
  }
  return tightest_wedge(points, axis, slope).x;
}

}  // namespace

vec3 best_side(const Survey& survey, bool straight_on) {
  constexpr float kFlat = 0.2F;
  const vec3 extent = survey.bounds.extent();
  const auto behind = [&survey](int axis) { return survey.facing[axis] < -0.5F ? 180.0F : 0.0F; };
  if (survey.is_room) return kernels::direction_at(26, 32);
  if (extent.z < kFlat * std::min(extent.x, extent.y)) return kernels::direction_at(8, 12 + behind(2));
  if (extent.x < kFlat * std::min(extent.y, extent.z)) return kernels::direction_at(10, 70 + behind(0));
  if (extent.y < kFlat * std::min(extent.x, extent.z)) return kernels::direction_at(40, 20);
  if (straight_on && !survey.has_floor) return kernels::direction_at(4, 0);
  return kernels::direction_at(17, extent.z > 1.4F * extent.x ? 50 : extent.x > 2 * extent.z ? 22 : 32);
}

kernels::Camera outline_camera(std::span<const vec3> points, vec3 middle, vec3 side, float fov,
                               float aspect) {
  const Frame frame = Frame::around(side, cross(vec3(0, 1, 0), side));
  std::vector<vec3> seen;
  seen.reserve(points.size());
  Bounds box;
  for (const vec3 p : points) box.grow(seen.emplace_back(frame.to_local(p - middle)));
  if (!(box.radius() > 0)) return {.eye = middle + side, .target = middle, .fov = fov};
  const vec2 slopes = kOutlineFill * std::tan(glm::radians(fov) / 2) * vec2(aspect, 1);
  const float z = std::max({tightest_wedge(seen, 0, slopes.x).y, tightest_wedge(seen, 1, slopes.y).y,
                            box.hi.z + 0.1F * box.radius()});
  const vec3 target =
      middle + frame.to_world({centred(seen, 0, slopes.x, z), centred(seen, 1, slopes.y, z), 0});
  return {.eye = target + z * side, .target = target, .fov = fov};
}

kernels::Camera turntable_camera(const Survey& survey, vec3 side, float fov, float aspect) {
  constexpr int kLevels = 64;
  constexpr int kSteps = 64;
  const vec3 middle = survey.bounds.centre();
  const float height = survey.bounds.extent().y;
  std::vector<float> radii(kLevels + 1, -1);
  for (const vec3 p : survey.points) {
    float& radius =
        radii[height > 0 ? std::lround(kLevels * clamp01((p.y - survey.bounds.lo.y) / height)) : 0];
    radius = std::max(radius, std::hypot(p.x - middle.x, p.z - middle.z));
  }
  std::vector<vec3> swept;
  for (int level = 0; level <= kLevels; ++level) {
    for (int step = 0; step < kSteps && radii[level] >= 0; ++step) {
      const vec2 around = radii[level] * sample_circle(static_cast<float>(step) / kSteps);
      swept.emplace_back(middle.x + around.x,
                         survey.bounds.lo.y + height * static_cast<float>(level) / kLevels,
                         middle.z + around.y);
    }
  }
  kernels::Camera camera = outline_camera(swept, middle, side, fov, aspect);
  const vec3 level(side.x, 0, side.z);
  if (length(level) > 0.1F)
    camera.target.y += side.y * dot(middle - camera.target, level) / dot(level, level);
  camera.target = {middle.x, camera.target.y, middle.z};
  return camera;
}

}  // namespace lucida::render
