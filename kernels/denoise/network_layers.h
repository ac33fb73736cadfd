// The U-Net of Open Image Denoise: its layers, and how their tensors and weights lie in memory.
#pragma once

#include <array>

#include "kernels/core/vec.h"

namespace lucida::kernels::unet {

/// Channels come in planes of this many, which is the depth of one tensor-core product.
constexpr int kPlaneChannels = 16;
constexpr int kLanes = 32;
/// The picture is padded with zeros to a multiple of this, as there are four poolings.
constexpr int kAlignment = 16;

/// Every layer is a 3x3 convolution and a ReLU.
enum class Kind {
  kPlain,
  /// Then the maximum of each 2x2.
  kPooling,
  /// Of the tensor before it, enlarged twice by repeating pixels, and of a skip connection.
  kUpsampling,
  /// Into three floats a pixel.
  kOutput
};

struct Layer {
  const char* name;
  Kind kind;
  /// The tensor that it reads at its own resolution. Tensor 0 is the input, and layer i makes tensor i + 1.
  int source;
  /// How many times its result is halved.
  int level;
};

constexpr int kLayerCount = 16;
constexpr std::array<Layer, kLayerCount> kLayers{{{"enc_conv0", Kind::kPlain, 0, 0},
                                                  {"enc_conv1", Kind::kPooling, 1, 1},
                                                  {"enc_conv2", Kind::kPooling, 2, 2},
                                                  {"enc_conv3", Kind::kPooling, 3, 3},
                                                  {"enc_conv4", Kind::kPooling, 4, 4},
                                                  {"enc_conv5a", Kind::kPlain, 5, 4},
                                                  {"enc_conv5b", Kind::kPlain, 6, 4},
                                                  {"dec_conv4a", Kind::kUpsampling, 4, 3},
                                                  {"dec_conv4b", Kind::kPlain, 8, 3},
                                                  {"dec_conv3a", Kind::kUpsampling, 3, 2},
                                                  {"dec_conv3b", Kind::kPlain, 10, 2},
                                                  {"dec_conv2a", Kind::kUpsampling, 2, 1},
                                                  {"dec_conv2b", Kind::kPlain, 12, 1},
                                                  {"dec_conv1a", Kind::kUpsampling, 0, 0},
                                                  {"dec_conv1b", Kind::kPlain, 14, 0},
                                                  {"dec_conv0", Kind::kOutput, 15, 0}}};

/// A value for the input and for each layer's result.
template <class T>
using PerTensor = std::array<T, kLayerCount + 1>;

/// Pixels from `begin` up to but not including `end`.
struct Region {
  ivec2 begin{0};
  ivec2 end{0};

  LUCIDA_HD ivec2 size() const { return end - begin; }
  LUCIDA_HD std::size_t area() const { return pixel_count(size()); }
  LUCIDA_HD bool contains(ivec2 at) const {
    return at.x >= begin.x && at.x < end.x && at.y >= begin.y && at.y < end.y;
  }
};

/// One plane of one pixel, as half floats.
struct alignas(16) Channels {
  u16 slots[kPlaneChannels];
};

/// A product leaves a lane with channels 2t, 2t + 1, 2t + 8 and 2t + 9. They are stored side by side.
LUCIDA_HD constexpr int slot_of(int channel) { return channel % 8 / 2 * 4 + channel / 8 * 2 + channel % 2; }

/// The part of a tensor that one tile needs, plane after plane. It reads as zero outside its region.
struct Tensor {
  Channels* data = nullptr;
  Region region;
  int planes = 0;

  LUCIDA_HD Channels& at(int plane, ivec2 pixel) const {
    const ivec2 size = region.size();
    const ivec2 inside = pixel - region.begin;
    return data[static_cast<u32>((plane * size.y + inside.y) * size.x + inside.x)];
  }
};

/// The weights from one plane to another at one offset, as the B operands of two mma.m16n8k16.
struct alignas(16) Tap {
  u16 halves[kLanes * 8];

  static constexpr int index(int input_channel, int output_channel) {
    const int k = slot_of(input_channel);
    const int lane = output_channel % 8 * 4 + k % 8 / 2;
    return lane * 8 + output_channel / 8 * 4 + k / 8 * 2 + k % 2;
  }
};

constexpr int kFineTaps = 9;
/// `offset` runs from 0 to 2.
LUCIDA_HD constexpr int fine_tap(int offset_x, int offset_y) { return offset_x * 3 + offset_y; }

/// Nine pixels of an enlarged tensor are only four different ones, so their weights are summed beforehand.
/// Pixel p then reads the coarse pixels p / 2 + p % 2 - 1 + offset, with weights for its parity p % 2.
constexpr int kCoarseTaps = 16;
/// `offset` is 0 or 1.
LUCIDA_HD constexpr int coarse_tap(int parity_x, int offset_x, int parity_y, int offset_y) {
  return parity_x * 8 + offset_x * 4 + parity_y * 2 + offset_y;
}

/// Each output plane has the taps of all coarse planes, and then those of all fine ones.
LUCIDA_HD constexpr int taps_per_plane(int coarse_planes, int fine_planes) {
  return coarse_planes * kCoarseTaps + fine_planes * kFineTaps;
}

}  // namespace lucida::kernels::unet
