#include "app/batch/sequence.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "app/io/reading/choices.h"
#include "app/lab/pathtracer/scene_params.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida {
namespace {

/// Makes the present values the user's, so that no other pose or view changes them.
void pin(Params& params, std::initializer_list<std::string_view> prefixes) {
  for (const ParamSpec& spec : params.specs()) {
    if (std::ranges::any_of(prefixes, [&spec](std::string_view p) { return spec.key.starts_with(p); }))
      params.set(spec.key, params.value(spec.key));
  }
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
  params.set("camera.eye",
             camera.target + back * std::max(bounds.radius() / std::sin(half_angle) / length(back), 1.0F));
}

/// Anticlockwise, seen from above.
glm::dvec3 turned(glm::dvec3 v, double degrees) {
  const double angle = degrees * std::numbers::pi / 180;
  return {v.x * std::cos(angle) + v.z * std::sin(angle), v.y, v.z * std::cos(angle) - v.x * std::sin(angle)};
}

/// Turning the camera and the environment one way shows the scene turned the other, with no new BVH.
void turn_scene(Params& params, double degrees) {
  pin(params, {"camera."});
  const glm::dvec3 target = params.get_vec3("camera.target");
  const glm::dvec3 eye = params.get_vec3("camera.eye");
  params.set("camera.eye", vec3(target + turned(eye - target, -degrees)));
  params.set("camera.up", vec3(turned(params.get_vec3("camera.up"), -degrees)));
  params.set("env.rotation", std::remainder(params.get_double("env.rotation") - degrees, 360));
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
    frames = std::max(1.0, std::ceil(scene.animation_seconds.at(*animation) * sequence.fps - 1e-3));
  }
  if (!(frames >= 1 && frames <= Sequence::kMaxFrames && sequence.fps > 0))
    throw UsageError(formatted("a sequence has from 1 to {} frames, not {}", Sequence::kMaxFrames, frames));
  return static_cast<int>(frames);
}

Params frame_params(const Sequence& sequence, int frame, const Scene& scene, const Document& document) {
  Params params = document.params;
  const std::int64_t camera = params.get_int("scene.camera");
  const bool in_file = camera >= 0 && camera < std::ssize(scene.cameras);
  const bool by_user = params.is_set("camera.eye") || params.is_set("camera.target");
  if (sequence.kind == Sequence::Kind::kTurntable) {
    if (!in_file && !by_user) frame_all_sides(scene, document.size, params);
    turn_scene(params, 360.0 * frame / sequence.turntable_frames);
  } else if (sequence.kind == Sequence::Kind::kAnimation) {
    pin(params, {"ground.height", "env.source", "view.auto_exposure", "view.tone_map"});
    if (!in_file || by_user) pin(params, {"camera."});
    params.set("scene.time", frame / sequence.fps);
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
