#include "app/project/view_move.h"

#include <array>
#include <numbers>

#include <glm/trigonometric.hpp>

#include "kernels/core/error.h"

namespace lucida::project {
namespace {

using glm::dvec3;

/// The numbers that are interpolated. The eye and the target take three each. Lengths that the eye judges by
/// their ratios are logarithms.
enum MoveChannel {
  kEye = 0,
  kTarget = 3,
  kYaw = 6,
  kPitch,
  kRoll,
  kLogDistance,
  kLogSlope,
  kLogFocus,
  kAperture,
  kShiftX,
  kShiftY,
  kParallel,
  kMoveChannels
};
using MoveKey = std::array<double, kMoveChannels>;

dvec3 point_at(const MoveKey& key, MoveChannel first) { return {key[first], key[first + 1], key[first + 2]}; }

dvec3 unit_or_else(dvec3 v, dvec3 fallback) { return length(v) > 1e-6 ? normalize(v) : fallback; }

/// Measures a camera's yaw, pitch and roll about an axis.
struct Horizon {
  explicit Horizon(dvec3 up)
      : vertical(up),
        east(unit_or_else(cross(dvec3(0, 0, -1), up), {1, 0, 0})),
        north(cross(vertical, east)) {}

  dvec3 level_right(double yaw) const { return std::cos(yaw) * east + std::sin(yaw) * north; }
  dvec3 forward(double yaw, double pitch) const {
    return std::cos(pitch) * cross(vertical, level_right(yaw)) + std::sin(pitch) * vertical;
  }

  dvec3 vertical;
  dvec3 east;
  dvec3 north;
};

/// The `up` that all the views share, or else the world's.
dvec3 common_vertical(std::span<const NamedView> views) {
  const vec3 up = views.front().camera.up;
  const bool shared =
      std::ranges::all_of(views, [up](const NamedView& view) { return view.camera.up == up; });
  return shared ? unit_or_else(up, {0, 1, 0}) : dvec3(0, 1, 0);
}

MoveKey move_key(const NamedView& view, const Horizon& horizon, double metres_per_unit) {
  render::Settings::Camera settings = view.camera;
  settings.metres_per_unit = metres_per_unit;
  const kernels::Camera camera = render::camera_from(settings);
  const dvec3 eye = settings.eye;
  const dvec3 target = settings.target;
  if (eye == target) throw UsageError("a view's eye and target are the same point");
  const double reach = distance(eye, target);
  const dvec3 forward = (target - eye) / reach;
  // As in Lens, where `up` says nothing.
  const dvec3 right = unit_or_else(cross(forward, unit_or_else(camera.up, dvec3(0))),
                                   unit_or_else(cross(forward, dvec3(0, 0, -1)), {1, 0, 0}));
  const dvec3 level = unit_or_else(cross(forward, horizon.vertical), right);
  MoveKey key{eye.x, eye.y, eye.z, target.x, target.y, target.z};
  key[kYaw] = std::atan2(dot(level, horizon.north), dot(level, horizon.east));
  key[kPitch] = std::asin(std::clamp(dot(forward, horizon.vertical), -1.0, 1.0));
  key[kRoll] = std::atan2(dot(right, cross(level, forward)), dot(right, level));
  key[kLogDistance] = std::log(reach);
  key[kLogSlope] = std::log(std::tan(glm::radians<double>(camera.fov) / 2));
  key[kLogFocus] = std::log(camera.focus_distance > 0 ? camera.focus_distance : reach);
  key[kAperture] = camera.aperture;
  key[kShiftX] = settings.shift_x;
  key[kShiftY] = settings.shift_y;
  key[kParallel] = camera.orthographic ? 1 : 0;
  return key;
}

/// From `b` to `c` on a cubic that never overshoots: its slope at a key is the harmonic mean of the steps on
/// both sides, or 0 where they differ in sign (Fritsch and Butland 1984).
double monotone_cubic(double a, double b, double c, double d, double t) {
  const auto slope = [](double in, double out) { return in * out > 0 ? 2 * in * out / (in + out) : 0; };
  return b + (c - b) * t * t * (3 - 2 * t) +
         t * (1 - t) * ((1 - t) * slope(b - a, c - b) - t * slope(c - b, d - c));
}

/// Where the point that moves least between two views lies: from 0 at the eye to 1 at the target.
double pivot_share(const MoveKey& from, const MoveKey& to) {
  const dvec3 eye = point_at(to, kEye) - point_at(from, kEye);
  const dvec3 swing = point_at(to, kTarget) - point_at(from, kTarget) - eye;
  return dot(swing, swing) > 0 ? std::clamp(-dot(eye, swing) / dot(swing, swing), 0.0, 1.0) : 1;
}

/// That of the middle leg. It meets its neighbours' at the keys, or the eye's velocity would jump there.
double blended_pivot_share(const std::array<MoveKey, 4>& keys, double t) {
  const double own = pivot_share(keys[1], keys[2]);
  const std::size_t side = t < 0.5 ? 0 : 2;
  const double other = keys[side] == keys[side + 1] ? own : pivot_share(keys[side], keys[side + 1]);
  return std::lerp((own + other) / 2, own, glm::smoothstep(0.0, 0.3, std::min(t, 1 - t)));
}

render::Settings::Camera camera_of(const MoveKey& key, double pivot, const Horizon& horizon) {
  const dvec3 forward = horizon.forward(key[kYaw], key[kPitch]);
  const dvec3 level = horizon.level_right(key[kYaw]);
  const dvec3 right = std::cos(key[kRoll]) * level + std::sin(key[kRoll]) * cross(level, forward);
  const double reach = std::exp(key[kLogDistance]);
  const dvec3 eye = mix(point_at(key, kEye), point_at(key, kTarget) - reach * forward, pivot);
  // Perspective drains away as the camera backs off and zooms in.
  const bool parallel = key[kParallel] > 0.995;
  const double retreat = parallel ? 0 : reach * key[kParallel] / (1 - key[kParallel]);
  return {.eye = eye - retreat * forward,
          .target = eye + reach * forward,
          .up = cross(right, forward),
          .fov = glm::degrees(2 * std::atan(std::exp(key[kLogSlope]) * reach / (reach + retreat))),
          .orthographic = parallel,
          .aperture = key[kAperture],
          .focus_distance = std::exp(key[kLogFocus]) + retreat,
          .shift_x = key[kShiftX],
          .shift_y = key[kShiftY]};
}

}  // namespace

void apply_move(std::span<const NamedView> views, double share, Params& params, bool loop) {
  if (views.empty()) throw UsageError("a move needs saved views, and there are none");
  const std::ptrdiff_t count = std::ssize(views);
  const auto view_at = [&](std::ptrdiff_t i) -> const NamedView& {
    return views[loop ? (i + count) % count : std::clamp<std::ptrdiff_t>(i, 0, count - 1)];
  };
  const double position = std::clamp(share, 0.0, 1.0) * static_cast<double>(loop ? count : count - 1);
  if (std::abs(position - std::round(position)) < 1e-9)
    return apply_view(view_at(std::lround(position)), params);
  const auto leg = static_cast<std::ptrdiff_t>(position);
  const double t = position - std::floor(position);

  const Horizon horizon(common_vertical(views));
  std::array<MoveKey, 4> keys{};
  for (int i = 0; i < 4; ++i) {
    keys[i] = move_key(view_at(leg - 1 + i), horizon, params[&render::Settings::Camera::metres_per_unit]);
    if (i == 0) continue;
    // The shorter way round, and always the same way between opposite views.
    for (const MoveChannel angle : {kYaw, kRoll}) {
      constexpr double kTurn = 2 * std::numbers::pi;
      keys[i][angle] -= kTurn * std::round((keys[i][angle] - keys[i - 1][angle] - 1e-4) / kTurn);
    }
  }
  MoveKey now{};
  for (int c = 0; c < kMoveChannels; ++c)
    now[c] = monotone_cubic(keys[0][c], keys[1][c], keys[2][c], keys[3][c], t);
  apply_view({.camera = camera_of(now, blended_pivot_share(keys, t), horizon)}, params);
}

}  // namespace lucida::project
