#include "app/batch/sequence.h"

#include <algorithm>
#include <cmath>

#include "app/batch/turntable.h"
#include "app/project/inputs.h"
#include "app/project/view_move.h"
#include "app/render/looks.h"
#include "app/render/scene_defaults.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"

namespace lucida::batch {
namespace {

/// In frames. Key times are floats, so a whole number of frames can come out a little over.
constexpr double kKeyRounding = 1e-3;

}  // namespace

int frame_count(const Sequence& sequence, const scene::Scene& scene, const Params& params) {
  const double seconds = duration_seconds(scene, params[&render::Settings::Scene::animation]);
  if (sequence.still()) return 1;
  if (sequence.animates && !has_clips(scene)) {
    const scene::Model* only = scene.models.size() == 1 ? scene.models.find({0}) : nullptr;
    throw UsageError((only != nullptr ? only->source : "the scene") + " has no animation");
  }
  double frames = std::max(sequence.turntable_frames, sequence.tour_frames);
  if (frames == 0)
    frames = std::max(1.0, std::ceil(seconds * params[&render::Settings::Scene::fps] - kKeyRounding));
  if (!(frames >= 1 && frames <= Sequence::kMaxFrames))
    throw UsageError(formatted("a sequence has from 1 to {} frames, not {}", Sequence::kMaxFrames, frames));
  return static_cast<int>(frames);
}

Frames::Frames(const Sequence& sequence, const project::Document& document, std::size_t take)
    : sequence_(sequence),
      scene_(document.scene),
      count_(frame_count(sequence, scene_, document.params)),
      posed_(defaults_scene(document), render::time_from(document.params)),
      still_(document.params) {
  render::apply_scene_defaults(
      posed_, static_cast<float>(document.size.x) / static_cast<float>(document.size.y), still_);
  if (!sequence.views.empty()) {
    apply_view(sequence.views[take], still_);
    render::turn_lights_to_camera(still_);
  }
  common_ = still_;
  if (sequence.still()) return;
  const bool in_file = render::file_camera(posed_, still_).has_value();
  const bool by_user =
      still_.is_set(&render::Settings::Camera::eye) || still_.is_set(&render::Settings::Camera::target);
  if (sequence.turntable_frames > 0) {
    if (still_[&render::Settings::Scene::look] != render::Look::kNone) {
      frame_all_sides(posed_, document.size, common_);
    } else if (!in_file && !by_user) {
      frame_sphere(posed_, document.size, common_);
    }
    if (sequence.lights == Sequence::Lights::kStill) {
      shown_.update(scene_, posed_.time());
      still_lights_ = studio_lights(shown_);
    }
  }
  if (sequence.animates) {
    common_.pin(&render::Settings::Ground::height);
    if (common_[&render::Settings::Scene::look] == render::Look::kNone)
      common_.pin(&render::Settings::Env::source);
    common_.pin(&render::Settings::View::auto_exposure);
    common_.pin(&render::Settings::View::tone_map);
    follows_camera_ = in_file && !by_user;
  }
  if (follows_camera_) return;
  for (const Param param : params_of<render::Settings::Camera>()) common_.pin(param);
}

double Frames::seconds_at(int frame) const {
  const double fps = common_[&render::Settings::Scene::fps];
  const double length = fps * duration_seconds(scene_, common_[&render::Settings::Scene::animation]);
  const double rounds = length > kKeyRounding ? std::floor(frame / (length - kKeyRounding)) : 0;
  return std::max(frame - rounds * length, 0.0) / fps;
}

Frames::Frame Frames::at(int frame) {
  Frame shot{common_, scene_};
  Params& params = shot.params;
  if (sequence_.animates) params.set(&render::Settings::Scene::time, seconds_at(frame));
  if (follows_camera_) {
    posed_.update(posed_.scene(), render::time_from(params));
    if (const std::optional<kernels::Camera> camera = render::file_camera(posed_, params))
      render::apply_camera_defaults(posed_.scene(), *camera, params);
  }
  if (sequence_.tour_frames > 0) {
    // A loop's last frame leads into its first.
    const int steps = sequence_.tour_loops ? count_ : std::max(count_ - 1, 1);
    apply_move(sequence_.views, 1.0 * frame / steps, params, sequence_.tour_loops);
    render::turn_lights_to_camera(params);
  }
  if (sequence_.turntable_frames == 0) return shot;

  for (const Param param : params_of<render::Settings::Camera>()) params.pin(param);
  const Turn turn{common_[&render::Settings::Camera::target], -360.0 * frame / count_};
  turn_view(turn, params);
  if (!still_lights_.empty()) {
    shown_.update(scene_, render::time_from(params));
    shot.scene = with_nodes_turned(shown_, still_lights_, turn);
  }
  return shot;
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
