// Blends each jittered frame with the picture before it, which is moved along the motion vectors and kept
// within the colours that the frame has nearby (Karis 2014). It also leads from the last frame into a still.
#pragma once

#include "kernels/denoise/earlier_picture.h"
#include "kernels/exec/buffer.h"

namespace lucida::kernels {

class TemporalAntialiaser {
 public:
  /// A still with this many samples owes nothing to the frames before it.
  static constexpr int kFadeSamples = 48;

  // Results are valid until the next call.

  /// `frame` has the G-buffer's size, and `samples` are its own by pixel, or null for one each. `relit` says
  /// that the light is known to have changed.
  View<const vec4> run(const Device& device, View<const vec4> frame, const u8* samples,
                       const GBuffer& gbuffer, bool relit);
  /// A still of the last frame's view, blended with that frame as if it were worth `worth` samples.
  View<const vec4> fade_into(const Device& device, View<const vec4> still, ivec2 size, int samples,
                             float worth);
  /// Takes the result of the last call, which was fade_into(), in place of the earlier frames.
  void remember_still() { std::swap(history_, spare_); }
  EarlierPicture earlier() const { return {history_.grid, history_.colors.data(), history_.pixels.data()}; }
  void forget() { history_.grid = {}; }

 private:
  struct History {
    PixelGrid grid;
    Buffer<vec4> colors;
    Buffer<EarlierPixel> pixels;

    void resize(const Device& device, ivec2 size);
  };

  History history_;
  History spare_;
};

}  // namespace lucida::kernels
