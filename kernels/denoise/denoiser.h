// An edge-avoiding wavelet filter guided by albedo, normals, depth and variance, which also draws on the last
// view while the camera moves (Dammertz and others 2010, Schied and others 2017). It blurs only differences
// that noise can explain, so it fades as a picture converges.
#pragma once

#include "kernels/camera/camera.h"
#include "kernels/exec/buffer.h"
#include "kernels/film/film_view.h"

namespace lucida::kernels {

/// What a Denoiser remembers of a scene from one view to the next. Views may differ in size.
class DenoiserHistory {
 public:
  /// A pixel with this many samples takes nothing from earlier views.
  static constexpr int kSamples = 32;

  /// Begins a view of the same scene as the last one.
  void move_to(const Camera& camera);
  /// Forgets all views so far.
  void clear() { current_.size = previous_.size = ivec2(0); }

 private:
  friend class Denoiser;

  struct Snapshot {
    Camera camera;
    /// Zero until the view has been filtered.
    ivec2 size{0};
    Buffer<float> planes;
  };

  Snapshot current_;
  Snapshot previous_;
};

class Denoiser {
 public:
  /// Queues the filter, which reads and updates `history` if there is one. The result is valid until the next
  /// call.
  View<const vec4> run(const Device& device, const FilmView& film, DenoiserHistory* history = nullptr);

 private:
  Buffer<float> planes_;
};

}  // namespace lucida::kernels
