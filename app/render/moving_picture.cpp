#include "app/render/moving_picture.h"

#include <algorithm>
#include <utility>

namespace lucida::render {
namespace {

/// A frame of one path a pixel is worth at most this many samples of a still. It is worth fewer while objects
/// move, since their shadows may lag.
constexpr int kMostWorth = 16;
constexpr int kPosedWorth = 3;

}  // namespace

void MovingPicture::leave(const kernels::FilmView& film, Change change) {
  if (const View<const vec4> picture = std::exchange(still_, {}); !picture.empty()) {
    accumulator_.remember(device_, film, picture);
    antialiaser_.remember_still();
    steady_frames_ = kMostWorth;
    worth_ = 0;
  }
  change_ = std::max(change_, change);
  if (change != Change::kNothing) worth_ = 0;
}

kernels::SampleMap MovingPicture::plan_frame(const Shot& shot, FrameQuality quality) {
  if (change_ == Change::kScene) {
    accumulator_.forget();
    antialiaser_.forget();
    gbuffer_pass_.keep_pose(shot.accelerator->geometry());
  }
  const kernels::Lens previous(camera_.value_or(shot.camera), shot.view.lens.size(), shot.origin);
  gbuffer_ = gbuffer_pass_.trace(shot.view, *shot.accelerator, previous, jitter(quality.upscale));
  quality_ = quality;
  if (quality.upscale > 1) return {};
  return planner_.run(device_, gbuffer_, antialiaser_.earlier(), quality.extra_paths);
}

View<const vec4> MovingPicture::finish_frame(const Shot& shot, const kernels::Film& film,
                                             kernels::Denoiser& denoiser) {
  const bool relit = change_ >= Change::kLight;
  const std::size_t paths = pixel_count(film.size);
  kernels::FilmView samples{
      {film.radiance, paths}, {film.aovs, paths}, film.size, shot.view.settings.transparent};
  accumulator_.run(device_, samples, film.radiance, film.aovs, gbuffer_, relit);
  samples.pixels = denoiser.run(device_, samples);
  const View<const vec4> picture =
      gbuffer_.upscale() > 1
          ? antialiaser_.run(device_, upscaler_.run(device_, samples, gbuffer_), nullptr, gbuffer_, relit)
          : antialiaser_.run(device_, samples.pixels, accumulator_.own_samples(), gbuffer_, relit);

  steady_frames_ =
      relit ? 1 : std::min(steady_frames_ + 1, change_ == Change::kPose ? kPosedWorth : kMostWorth);
  worth_ = static_cast<float>(steady_frames_) * (1 + quality_.extra_paths / 2) /
           static_cast<float>(quality_.upscale);
  ++frames_;
  note(shot);
  return picture;
}

View<const vec4> MovingPicture::still(const Shot& shot, View<const vec4> denoised, int samples, bool fade) {
  if (still_.empty()) note(shot);
  still_ = antialiaser_.fade_into(device_, denoised, shot.view.lens.size(), samples, fade ? worth_ : 0);
  return still_;
}

void MovingPicture::note(const Shot& shot) {
  gbuffer_pass_.keep_pose(shot.accelerator->geometry());
  camera_ = shot.camera;
  change_ = Change::kNothing;
}

}  // namespace lucida::render
