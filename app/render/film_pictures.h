// What the path tracer shows of its film: the film itself, a denoised copy, or the pass that view.pass names.
#pragma once

#include <optional>

#include "app/render/moving_picture.h"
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
  FilmPictures(Device device, kernels::PathTracer& tracer) : device_(std::move(device)), tracer_(tracer) {}

  /// Call before the tracer starts again, and returns the lens that it is to use. A still has no `frame`, and
  /// takes now the memory that finished() will need.
  kernels::Lens start(const Settings& settings, const Shot& shot, std::optional<FrameQuality> frame,
                      Change change);
  void set_plate(std::shared_ptr<const kernels::Plate> plate) { plate_ = std::move(plate); }
  /// Call once after start(), before the tracer's first batch.
  void plan();

  /// Quick, and helped by earlier frames. Its denoised copy may lack the last eighth of the samples.
  Picture live(const Settings& settings);
  /// From this film alone.
  Picture finished(const Settings& settings, Progress* progress);

 private:
  struct Denoised {
    View<const vec4> pixels;
    /// 0 if there is none.
    int samples = 0;
    Denoise by = Denoise::kOff;
    bool finished = false;
  };

  bool has_network();
  /// The network is quick enough only on a GPU.
  Denoise live_denoiser(Denoise wanted);
  kernels::FilmView film() const;
  Picture made(const Settings& settings, bool finished, Progress* progress);
  View<const vec4> denoised_frame();
  View<const vec4> denoised_still(Denoise wanted, bool finished, Progress* progress);
  View<const vec4> pass(Aov aov, const kernels::FilmView& film);

  Device device_;
  kernels::PathTracer& tracer_;
  Shot shot_;
  std::shared_ptr<const kernels::Plate> plate_;
  std::optional<FrameQuality> frame_;
  /// The film's.
  ivec2 size_{0};

  kernels::Denoiser denoiser_;
  std::optional<kernels::OpenImageDenoise> network_;
  bool lacks_network_ = false;
  /// From the first frame on.
  std::optional<MovingPicture> moving_;
  Denoised denoised_;
  kernels::PassViews passes_;
  Buffer<vec2> costs_;
};

}  // namespace lucida::render
