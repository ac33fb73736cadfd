#include <algorithm>
#include <vector>

#include <glm/gtc/packing.hpp>

#include "kernels/denoise/network_convolution.h"
#include "kernels/exec/parallel.h"

namespace lucida::kernels::unet {
namespace {

using PlaneSums = std::array<float, kPlaneChannels>;

/// Makes one plane of a layer's result.
class PlaneFilter {
 public:
  PlaneFilter(const Convolution& layer, int plane) : layer_(layer) {
    std::copy_n(layer.biases + plane * kPlaneChannels, kPlaneChannels, biases_.begin());
    const int count = taps_per_plane(layer.coarse.planes, layer.fine.planes);
    for (int tap = plane * count; tap < (plane + 1) * count; ++tap) {
      for (int in = 0; in < kPlaneChannels; ++in) {
        PlaneSums& row = weights_.emplace_back();
        for (int out = 0; out < kPlaneChannels; ++out)
          row[out] = glm::unpackHalf1x16(layer.taps[tap].halves[Tap::index(in, out)]);
      }
    }
  }

  PlaneSums operator()(ivec2 at) const {
    PlaneSums sums = biases_;
    const ivec2 parity = at % 2;
    for (int plane = 0; plane < layer_.coarse.planes; ++plane) {
      for (int k = 0; k < 4; ++k) {
        add(sums, layer_.coarse, plane, at / 2 + parity - 1 + ivec2(k % 2, k / 2),
            taps_per_plane(plane, 0) + coarse_tap(parity.x, k % 2, parity.y, k / 2));
      }
    }
    for (int plane = 0; plane < layer_.fine.planes; ++plane) {
      for (int k = 0; k < kFineTaps; ++k) {
        add(sums, layer_.fine, plane, at - 1 + ivec2(k % 3, k / 3),
            taps_per_plane(layer_.coarse.planes, plane) + fine_tap(k % 3, k / 3));
      }
    }
    return sums;
  }

 private:
  void add(PlaneSums& sums, const Tensor& tensor, int plane, ivec2 at, int tap) const {
    if (!tensor.region.contains(at)) return;
    const Channels& channels = tensor.at(plane, at);
    for (int in = 0; in < kPlaneChannels; ++in) {
      // Activations are finite and not negative, so this converts them.
      const float value = bits_float(u32{channels.slots[slot_of(in)]} << 13) * 0x1p112F;
      const PlaneSums& row = weights_[tap * kPlaneChannels + in];
      for (int out = 0; out < kPlaneChannels; ++out) sums[out] += value * row[out];
    }
  }

  const Convolution& layer_;
  PlaneSums biases_{};
  std::vector<PlaneSums> weights_;
};

}  // namespace

void convolve_on_cpu(const Convolution& layer) {
  const Region& region = layer.result.region;
  const int window = layer.kind == Kind::kPooling ? 2 : 1;
  for (int plane = 0; plane < layer.result.planes; ++plane) {
    const PlaneFilter filter(layer, plane);
    parallel_for(region.area(), [&](std::size_t i) {
      const ivec2 at = region.begin + ivec2(i % region.size().x, i / region.size().x);
      PlaneSums largest{};
      for (int k = 0; k < window * window; ++k) {
        const PlaneSums sums = filter(at * window + ivec2(k % 2, k / 2));
        for (int c = 0; c < kPlaneChannels; ++c) largest[c] = std::max(largest[c], sums[c]);
      }
      if (layer.kind == Kind::kOutput) {
        layer.pixel(at) = {largest[0], largest[1], largest[2], 0};
        return;
      }
      for (int c = 0; c < kPlaneChannels; ++c)
        layer.result.at(plane, at).slots[slot_of(c)] = glm::packHalf1x16(largest[c]);
    });
  }
}

}  // namespace lucida::kernels::unet
