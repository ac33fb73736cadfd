// The stages around the denoiser that join frames of one sample into a moving picture:
//
//   G-buffer → sample map → paths → temporal accumulation → denoiser → upscaler → temporal anti-aliasing
#pragma once

#include <optional>

#include "app/render/change.h"
#include "app/render/frame_pacer.h"
#include "kernels/denoise/denoiser.h"
#include "kernels/denoise/sample_planner.h"
#include "kernels/denoise/temporal_accumulation.h"
#include "kernels/denoise/temporal_antialiasing.h"
#include "kernels/denoise/upscaler.h"
#include "kernels/film/film.h"
#include "kernels/integrator/gbuffer_pass.h"

namespace lucida::render {

/// What a picture is taken of and with.
struct Shot {
  kernels::Camera camera;
  /// At the picture's size.
  kernels::RenderView view;
  /// The world point that the view's coordinates start from.
  vec3 origin{0};
  kernels::Accelerator* accelerator = nullptr;
};

class MovingPicture {
 public:
  explicit MovingPicture(Device device) : device_(std::move(device)) {}

  /// Call before the tracer starts again, while it still has this film.
  void leave(const kernels::FilmView& film, Change change);

  /// Where the paths of the next frame are to start.
  kernels::Jitter jitter(int upscale) const { return kernels::frame_jitter(frames_, upscale); }
  /// Call before its paths are traced.
  kernels::SampleMap plan_frame(const Shot& shot, FrameQuality quality);
  /// Call once they have been. It overwrites `film`. Its picture, like still()'s, is valid until the next
  /// call.
  View<const vec4> finish_frame(const Shot& shot, const kernels::Film& film, kernels::Denoiser& denoiser);
  /// Notes a denoised still, which later frames start from. With `fade`, one of few samples is blended with
  /// the frame before it, if that showed the same.
  View<const vec4> still(const Shot& shot, View<const vec4> denoised, int samples, bool fade);

 private:
  void note(const Shot& shot);

  Device device_;
  kernels::GBufferPass gbuffer_pass_;
  kernels::GBuffer gbuffer_;
  kernels::SamplePlanner planner_;
  kernels::TemporalAccumulator accumulator_;
  kernels::Upscaler upscaler_;
  kernels::TemporalAntialiaser antialiaser_;

  u32 frames_ = 0;
  FrameQuality quality_;
  /// Of the last picture that was made, and what has changed since.
  std::optional<kernels::Camera> camera_;
  Change change_ = Change::kScene;
  /// That picture, if it is a still of the tracer's film.
  View<const vec4> still_;
  /// How many samples of a still the last frame is as good as; 0 if it showed something else.
  float worth_ = 0;
  /// The frames since the light last changed.
  int steady_frames_ = 0;
};

}  // namespace lucida::render
