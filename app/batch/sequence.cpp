#include "app/batch/sequence.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/io/reading/choices.h"
#include "app/render/scene_defaults.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida {
namespace {

void pin_camera(Params& params) {
  for (const Param param : params_of<Settings::Camera>()) params.pin(param);
}

/// Steps back from a view that frames the model from one side, until it does from all sides.
void frame_all_sides(const Scene& scene, ivec2 size, Params& params) {
  const Bounds bounds = scene_bounds(scene);
  if (bounds.empty()) return;
  const Camera camera = camera_from(params);
  const float narrowness = std::min(static_cast<float>(size.x) / static_cast<float>(size.y), 1.0F);
  constexpr float kFill = 0.9F;
  const float half_angle = std::atan(std::tan(camera.fov * kPi / 360) * narrowness * kFill);
  const vec3 back = camera.eye - camera.target;
  params.set(&Settings::Camera::eye,
             camera.target + back * std::max(bounds.radius() / std::sin(half_angle) / length(back), 1.0F));
}

/// Anticlockwise, seen from above.
glm::dvec3 turned(glm::dvec3 v, double degrees) {
  const double angle = degrees * std::numbers::pi / 180;
  return {v.x * std::cos(angle) + v.z * std::sin(angle), v.y, v.z * std::cos(angle) - v.x * std::sin(angle)};
}

/// Turning the camera and the environment one way shows the scene turned the other, with no new BVH.
void turn_scene(Params& params, double degrees) {
  pin_camera(params);
  const glm::dvec3 target = params[&Settings::Camera::target];
  const glm::dvec3 eye = params[&Settings::Camera::eye];
  params.set(&Settings::Camera::eye, vec3(target + turned(eye - target, -degrees)));
  params.set(&Settings::Camera::up, vec3(turned(params[&Settings::Camera::up], -degrees)));
  params.set(&Settings::Env::rotation, std::remainder(params[&Settings::Env::rotation] - degrees, 360));
}

}  // namespace

int frame_count(const Sequence& sequence, const Scene& scene, const Params& params) {
  if (sequence.kind == Sequence::Kind::kStill) return 1;
  double frames = sequence.turntable_frames;
  if (sequence.kind == Sequence::Kind::kAnimation) {
    LoadOptions options = load_options(params);
    options.time = 0;
    const std::optional<std::size_t> animation = chosen_animation(scene, options);
    if (!animation) throw UsageError(scene.source + " has no animation");
    // Key times are floats, so a whole number of frames can come out a little over.
    frames = std::max(
        1.0, std::ceil(scene.animation_seconds.at(*animation) * params[&Settings::Scene::fps] - 1e-3));
  }
  if (!(frames >= 1 && frames <= Sequence::kMaxFrames))
    throw UsageError(formatted("a sequence has from 1 to {} frames, not {}", Sequence::kMaxFrames, frames));
  return static_cast<int>(frames);
}

Params frame_params(const Sequence& sequence, int frame, const Scene& scene, const Document& document) {
  Params params = document.params;
  const std::int64_t camera = params[&Settings::Scene::camera];
  const bool in_file = camera >= 0 && camera < std::ssize(scene.cameras);
  const bool by_user = params.is_set(&Settings::Camera::eye) || params.is_set(&Settings::Camera::target);
  if (sequence.kind == Sequence::Kind::kTurntable) {
    if (!in_file && !by_user) frame_all_sides(scene, document.size, params);
    turn_scene(params, 360.0 * frame / sequence.turntable_frames);
  } else if (sequence.kind == Sequence::Kind::kAnimation) {
    params.pin(&Settings::Ground::height);
    params.pin(&Settings::Env::source);
    params.pin(&Settings::View::auto_exposure);
    params.pin(&Settings::View::tone_map);
    if (!in_file || by_user) pin_camera(params);
    params.set(&Settings::Scene::time, frame / params[&Settings::Scene::fps]);
  }
  return params;
}

std::filesystem::path frame_path(const std::filesystem::path& pattern, int frame) {
  std::string stem = pattern.stem();
  if (stem.find('#') == std::string::npos) stem += "_####";
  const std::size_t end = stem.rfind('#') + 1;
  const std::size_t begin = stem.find_last_not_of('#', end - 1) + 1;
  stem.replace(begin, end - begin, formatted("{:0{}}", frame, end - begin));
  return pattern.parent_path() / (stem + pattern.extension().string());
}

}  // namespace lucida
