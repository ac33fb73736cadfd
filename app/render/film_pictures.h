// What the path tracer shows of its film: the film itself, a denoised copy, or the pass that view.pass names.
#pragma once

#include <optional>

#include "app/render/progressive.h"
#include "app/render/settings.h"
#include "kernels/denoise/denoiser.h"
#include "kernels/denoise/open_image_denoise.h"
#include "kernels/integrator/path_tracer.h"
#include "kernels/post/pass_views.h"

namespace lucida::render {

/// True if the pictures that `settings` ask for cannot be made from the film alone.
bool pictures_need_aovs(const Settings& settings);

class FilmPictures {
 public:
  /// `tracer` outlives it.
  FilmPictures(Device device, const kernels::PathTracer& tracer)
      : device_(std::move(device)), tracer_(tracer) {}

  /// Call before the tracer starts again: takes the memory that finished() will need.
  void reserve(const Settings& settings, ivec2 size);
  /// Call when the tracer starts again. `same_light` says that nothing but the camera or the size has
  /// changed.
  void start(const kernels::RenderView& scene, kernels::Accelerator& accelerator,
             const kernels::Camera& camera, ivec2 size, bool same_light);

  /// Quick, and helped by earlier views. Its denoised copy may lack the last eighth of the samples.
  Picture live(const Settings& settings);
  /// From this film alone.
  Picture finished(const Settings& settings, Progress* progress);

 private:
  kernels::OpenImageDenoise& network();
  kernels::FilmView film(const Settings& settings) const;
  Picture made(const Settings& settings, bool live);
  View<const vec4> filtered(const kernels::FilmView& film, bool live);
  View<const vec4> pass(Aov aov, const kernels::FilmView& film);

  Device device_;
  const kernels::PathTracer& tracer_;
  kernels::RenderView scene_;
  kernels::Accelerator* accelerator_ = nullptr;
  ivec2 size_{0};

  kernels::Denoiser denoiser_;
  kernels::DenoiserHistory history_;
  /// The last live picture, if the denoiser still holds it, and its samples; otherwise 0.
  View<const vec4> live_;
  int live_samples_ = 0;
  kernels::PassViews passes_;
  Buffer<vec2> costs_;
  std::optional<kernels::OpenImageDenoise> network_;
  /// The network's picture serves for as long as the film has this many samples.
  View<const vec4> polished_;
  int polished_samples_ = -1;
};

}  // namespace lucida::render
