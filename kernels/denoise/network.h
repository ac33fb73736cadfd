// Open Image Denoise's network, from film to picture, on Lucida's own kernels.
#pragma once

#include "kernels/denoise/network_tiles.h"
#include "kernels/denoise/network_weights.h"
#include "kernels/exec/buffer.h"
#include "kernels/film/film_view.h"

namespace lucida::kernels::unet {

/// The network sees light relative to the picture's geometric mean.
struct Exposure {
  /// Over the picture's bins, in fixed point, so that the order of the sum does not matter.
  u64 log_sum = 0;
  u32 bins = 0;
  float scale = 0;
};

class Network {
 public:
  static constexpr std::size_t kScratchBytes = std::size_t{256} << 20;

  Network(Device device, const Weights& weights, std::size_t max_scratch_bytes = kScratchBytes);

  /// Takes smaller tiles if the device lacks the memory, and throws OutOfMemory only if the smallest do not
  /// fit. It keeps what it has if that is enough.
  void reserve(ivec2 size);
  /// Queues the work. `picture` gets the denoised colours, and the alpha of `alpha`.
  void run(const FilmView& film, View<const vec4> alpha, View<vec4> picture);

  std::size_t tile_count() const { return tiling_.tiles.size(); }

 private:
  void expose(const FilmView& film, View<vec4> spare);
  void run_tile(const Tile& tile, const FilmView& film, View<vec4> picture);

  Device device_;
  PerTensor<int> planes_;
  Buffer<Tap> taps_;
  Buffer<float> biases_;
  Buffer<Exposure> exposure_;
  std::size_t max_scratch_bytes_;
  ivec2 size_{0};
  Tiling tiling_;
  Buffer<Channels> scratch_;
};

}  // namespace lucida::kernels::unet
