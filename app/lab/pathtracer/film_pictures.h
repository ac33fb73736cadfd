// What the path tracer shows of its film: the film itself, a denoised copy, or the pass that view.pass names.
#pragma once

#include "app/lab/demo.h"
#include "kernels/denoise/denoiser.h"
#include "kernels/integrator/device_scene.h"
#include "kernels/integrator/path_tracer.h"
#include "kernels/post/pass_views.h"

namespace lucida {

/// True if the pictures that `params` ask for cannot be made from the film alone.
bool pictures_need_guides(const Params& params);

class FilmPictures {
 public:
  /// `tracer` outlives it.
  FilmPictures(Device device, const PathTracer& tracer) : device_(std::move(device)), tracer_(tracer) {}

  /// Call when the tracer starts again. `same_light` says that nothing but the camera or the size has
  /// changed.
  void start(const DeviceScene& scene, const Camera& camera, ivec2 size, bool same_light);

  /// Quick, and helped by earlier views. Its denoised copy may lack the last eighth of the samples.
  Picture live(const Params& params);
  /// From this film alone.
  Picture finished(const Params& params, Progress* progress);

 private:
  FilmView film(const Params& params) const;
  Picture made(const Params& params, bool live);
  View<const vec4> filtered(const FilmView& film, bool live);
  View<const vec4> pass(const std::string& name, const FilmView& film);

  Device device_;
  const PathTracer& tracer_;
  const DeviceScene* scene_ = nullptr;
  Camera camera_;
  ivec2 size_{0};

  Denoiser denoiser_;
  DenoiserHistory history_;
  /// The last live picture, if the denoiser still holds it, and its samples; otherwise 0.
  View<const vec4> live_;
  int live_samples_ = 0;
  PassViews passes_;
  Buffer<vec2> costs_;
  /// Open Image Denoise takes seconds, so its picture is kept for as long as the film has this many samples.
  Buffer<vec4> polished_;
  int polished_samples_ = -1;
};

}  // namespace lucida
