// Spends a frame's spare paths on the tiles where earlier frames help least: those with edges or fine detail,
// with sliding reflections, or that have just come into view. Most of a frame's error is in a few of them.
#pragma once

#include "kernels/denoise/earlier_picture.h"
#include "kernels/exec/buffer.h"
#include "kernels/film/sample_map.h"

namespace lucida::kernels {

class SamplePlanner {
 public:
  /// Queues the choice, for `extra_paths` more a pixel on average. The result is valid until the next call.
  SampleMap run(const Device& device, const GBuffer& gbuffer, const EarlierPicture& earlier,
                float extra_paths);

  struct Tally {
    /// The earlier picture's mean.
    float brightness;
    /// The tiles that have been listed as not chosen.
    u32 others;
    /// By level of need: the number of tiles, and later the next place in the list.
    u32 tiles[256];
  };

 private:
  Buffer<Tally> tally_;
  Buffer<float> needs_;
  Buffer<u8> levels_;
  Buffer<u32> tiles_;
};

}  // namespace lucida::kernels
