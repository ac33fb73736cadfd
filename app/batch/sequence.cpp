#include "app/batch/sequence.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/project/inputs.h"
#include "app/render/scene_defaults.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida::batch {
namespace {

/// Steps back from a view that frames the model from one side, until it does from all sides.
void frame_all_sides(const Bounds& bounds, ivec2 size, Params& params) {
  if (bounds.empty()) return;
  const kernels::Camera camera = render::camera_from(params);
  const float narrowness = std::min(static_cast<float>(size.x) / static_cast<float>(size.y), 1.0F);
  constexpr float kFill = 0.9F;
  const float half_angle = std::atan(std::tan(camera.fov * kPi / 360) * narrowness * kFill);
  const vec3 back = camera.eye - camera.target;
  params.set(&render::Settings::Camera::eye,
             camera.target + back * std::max(bounds.radius() / std::sin(half_angle) / length(back), 1.0F));
}

/// Anticlockwise, seen from above.
glm::dvec3 turned(glm::dvec3 v, double degrees) {
  const double angle = degrees * std::numbers::pi / 180;
  return {v.x * std::cos(angle) + v.z * std::sin(angle), v.y, v.z * std::cos(angle) - v.x * std::sin(angle)};
}

/// Turning the camera and the environment one way shows the scene turned the other, with no new BVH.
void turn_scene(Params& params, double degrees) {
  const glm::dvec3 target = params[&render::Settings::Camera::target];
  const glm::dvec3 eye = params[&render::Settings::Camera::eye];
  params.set(&render::Settings::Camera::eye, vec3(target + turned(eye - target, -degrees)));
  params.set(&render::Settings::Camera::up, vec3(turned(params[&render::Settings::Camera::up], -degrees)));
  params.set(&render::Settings::Env::rotation,
             std::remainder(params[&render::Settings::Env::rotation] - degrees, 360));
}

}  // namespace

int frame_count(const Sequence& sequence, const scene::Scene& scene, const Params& params) {
  const double seconds = duration_seconds(scene, params[&render::Settings::Scene::animation]);
  if (sequence.kind == Sequence::Kind::kStill) return 1;
  double frames = sequence.turntable_frames;
  if (sequence.kind == Sequence::Kind::kAnimation) {
    const scene::Model* only = scene.models.size() == 1 ? scene.models.find({0}) : nullptr;
    if (!has_clips(scene))
      throw UsageError((only != nullptr ? only->source : "the scene") + " has no animation");
    // Key times are floats, so a whole number of frames can come out a little over.
    frames = std::max(1.0, std::ceil(seconds * params[&render::Settings::Scene::fps] - 1e-3));
  }
  if (!(frames >= 1 && frames <= Sequence::kMaxFrames))
    throw UsageError(formatted("a sequence has from 1 to {} frames, not {}", Sequence::kMaxFrames, frames));
  return static_cast<int>(frames);
}

FrameParams::FrameParams(const Sequence& sequence, const project::Document& document)
    : sequence_(sequence),
      posed_(defaults_scene(document), render::time_from(document.params)),
      still_(document.params) {
  render::apply_scene_defaults(
      posed_, static_cast<float>(document.size.x) / static_cast<float>(document.size.y), still_);
  common_ = still_;
  if (sequence.kind == Sequence::Kind::kStill) return;
  const bool in_file = render::file_camera(posed_, still_).has_value();
  const bool by_user =
      still_.is_set(&render::Settings::Camera::eye) || still_.is_set(&render::Settings::Camera::target);
  if (sequence.kind == Sequence::Kind::kTurntable) {
    if (!in_file && !by_user) frame_all_sides(posed_.bounds(), document.size, common_);
  } else {
    common_.pin(&render::Settings::Ground::height);
    common_.pin(&render::Settings::Env::source);
    common_.pin(&render::Settings::View::auto_exposure);
    common_.pin(&render::Settings::View::tone_map);
    follows_camera_ = in_file && !by_user;
  }
  if (follows_camera_) return;
  for (const Param param : params_of<render::Settings::Camera>()) common_.pin(param);
}

Params FrameParams::at(int frame) {
  Params params = common_;
  if (sequence_.kind == Sequence::Kind::kTurntable)
    turn_scene(params, 360.0 * frame / sequence_.turntable_frames);
  if (sequence_.kind == Sequence::Kind::kAnimation)
    params.set(&render::Settings::Scene::time, frame / params[&render::Settings::Scene::fps]);
  if (!follows_camera_) return params;
  posed_.update(posed_.scene(), render::time_from(params));
  if (const std::optional<kernels::Camera> camera = render::file_camera(posed_, params))
    render::apply_camera_defaults(posed_.scene(), *camera, params);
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

}  // namespace lucida::batch
