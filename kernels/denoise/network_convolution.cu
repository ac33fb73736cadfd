// A convolution as an implicit matrix product. A block of four warps makes 32x16 pixels of one or two planes.
// It takes the input a plane at a time through shared memory, where every tap finds its 16 pixels by 16
// channels as a shifted view of one patch. Weights come straight from the L1 cache, packed as the operands.
#include "kernels/denoise/network_convolution.h"
#include "kernels/denoise/network_mma.cuh"
#include "kernels/exec/check.h"

namespace lucida::kernels::unet {
namespace {

constexpr int kWarpRows = 8;
constexpr int kBlockWidth = 32;
constexpr int kBlockHeight = 2 * kWarpRows;
constexpr int kBlockThreads = 4 * kLanes;

/// One plane of the pixels that a block reads, in shared memory, as two 16-byte halves a pixel. A warp reads
/// every `kStride`th pixel, and the halves are swizzled so that those lie in different banks.
template <int kWidth, int kHeight, int kStride>
struct Patch {
  static constexpr int kPitch = 2 * (kWidth + 2);

  __device__ static int swizzled(int half) { return half ^ (half / 8 & (2 * kStride - 1)); }

  /// `corner` is the first pixel inside the border.
  __device__ static void fetch(uint4* patch, const Tensor& tensor, int plane, ivec2 corner) {
    const ivec2 size = tensor.region.size();
    const ivec2 first = corner - 1 - tensor.region.begin;
    const auto* halves = reinterpret_cast<const uint4*>(&tensor.at(plane, tensor.region.begin));
    const auto copy = [&](int row, int half) {
      const u32 x = 2 * first.x + half;
      const u32 y = first.y + row;
      const bool present = x < 2U * size.x && y < static_cast<u32>(size.y);
      start_copy(patch + row * kPitch + swizzled(half), halves + (present ? y * 2 * size.x + x : 0), present);
    };
    // A thread keeps to its column, so its addresses differ by constants. Four columns are left over.
    constexpr int kColumns = 2 * kWidth;
    constexpr int kRowsAtOnce = kBlockThreads / kColumns;
    const int thread = static_cast<int>(threadIdx.x % kBlockThreads);
#pragma unroll
    for (int row = 0; row < kHeight + 2; row += kRowsAtOnce) {
      if (row + thread / kColumns < kHeight + 2) copy(row + thread / kColumns, thread % kColumns);
    }
    if (thread < 4 * (kHeight + 2)) copy(thread / 4, kColumns + thread % 4);
  }

  /// The 16 pixels of a row that start at `column`, which counts from the border.
  __device__ static uint4 pixels(const uint4* patch, int row, int column) {
    const int lane = static_cast<int>(threadIdx.x % kLanes);
    return load_matrix(patch + row * kPitch + swizzled(2 * (column + lane % 16 * kStride) + lane / 16));
  }
};

/// A warp's eight rows of 16 pixels. When upsampling, they are the even or the odd pixels of the block, since
/// those share their weights; otherwise its left or right half.
template <Kind kKind, int kPlanes>
class WarpTile {
 public:
  static constexpr int kStride = kKind == Kind::kUpsampling ? 2 : 1;
  using Fine = Patch<kBlockWidth, kBlockHeight, kStride>;
  using Coarse = Patch<kBlockWidth / 2, kBlockHeight / 2, 1>;

  __device__ WarpTile(const Convolution& layer, int first_plane)
      : taps_per_plane_(taps_per_plane(layer.coarse.planes, layer.fine.planes)),
        taps_(reinterpret_cast<const uint4*>(layer.taps + first_plane * taps_per_plane_) + lane()) {
    const auto* biases = reinterpret_cast<const float2*>(layer.biases + first_plane * kPlaneChannels);
#pragma unroll
    for (int n = 0; n < kProducts; ++n) {
      const float2 bias = __ldg(biases + 4 * n + lane() % 4);
      for (auto& row : sums_) row[n].fill(bias);
    }
  }

  /// Each row of the patch is loaded once a column of taps, and serves three rows of the result.
  __device__ void add_fine(const uint4* patch) {
#pragma unroll
    for (int dx = 0; dx < 3; ++dx) {
      const Operands weights[3] = {load(fine_tap(dx, 0)), load(fine_tap(dx, 1)), load(fine_tap(dx, 2))};
#pragma unroll
      for (int row = 0; row < kWarpRows + 2; ++row) {
        const uint4 pixels = Fine::pixels(patch, top() + row, left() + dx);
#pragma unroll
        for (int dy = 0; dy < 3; ++dy) add(row - dy, pixels, weights[dy]);
      }
    }
    taps_ += kFineTaps * kLanes;
  }

  __device__ void add_coarse(const uint4* patch) {
#pragma unroll
    for (int dx = 0; dx < 2; ++dx) {
      const auto tap = [&](int parity, int dy) { return load(coarse_tap(left(), dx, parity, dy)); };
      const Operands weights[2][2] = {{tap(0, 0), tap(0, 1)}, {tap(1, 0), tap(1, 1)}};
#pragma unroll
      for (int row = 0; row < kWarpRows / 2 + 2; ++row) {
        const uint4 pixels = Coarse::pixels(patch, top() / 2 + row, left() + dx);
#pragma unroll
        for (int k = 0; k < 4; ++k) add(2 * (row - k / 2 - k % 2) + k / 2, pixels, weights[k / 2][k % 2]);
      }
    }
    taps_ += kCoarseTaps * kLanes;
  }

  __device__ void store(const Convolution& layer, int first_plane, ivec2 corner) const {
    constexpr int kWindow = kKind == Kind::kPooling ? 2 : 1;
    const int quarter = lane() % 4;
#pragma unroll
    for (int row = 0; row < kWarpRows; row += kWindow) {
#pragma unroll
      for (int side = 0; side < 2; ++side) {
        const int column = lane() / 4 + 8 * side;
        const ivec2 at = (corner + ivec2(left() + column * kStride, top() + row)) >> (kWindow - 1);
        const bool wanted =
            column % kWindow == 0 && at.x < layer.result.region.end.x && at.y < layer.result.region.end.y;
        if constexpr (kKind == Kind::kOutput) {
          const float2 pair = sums_[row][0].rows[side];
          if (wanted && quarter < 2)
            reinterpret_cast<float2*>(&layer.pixel(at))[quarter] = {fmaxf(pair.x, 0), fmaxf(pair.y, 0)};
        } else {
#pragma unroll
          for (int plane = 0; plane < kPlanes; ++plane) {
            const Quarter channels{activation(row, 2 * plane, side), activation(row, 2 * plane + 1, side)};
            if (wanted)
              reinterpret_cast<Quarter*>(&layer.result.at(first_plane + plane, at))[quarter] = channels;
          }
        }
      }
    }
  }

 private:
  static constexpr int kProducts = kKind == Kind::kOutput ? 1 : 2 * kPlanes;

  struct Operands {
    uint4 planes[kPlanes];
  };
  struct alignas(8) Quarter {
    __half2_raw low, high;
  };

  __device__ static int lane() { return static_cast<int>(threadIdx.x % kLanes); }
  __device__ static int left() {
    return static_cast<int>(threadIdx.x / kLanes % 2) * (kStride == 2 ? 1 : 16);
  }
  __device__ static int top() { return static_cast<int>(threadIdx.x / kLanes / 2) * kWarpRows; }

  __device__ Operands load(int tap) const {
    Operands weights;
#pragma unroll
    for (int p = 0; p < kPlanes; ++p)
      weights.planes[p] = __ldg(taps_ + p * taps_per_plane_ * kLanes + tap * kLanes);
    return weights;
  }

  __device__ void add(int row, uint4 pixels, const Operands& weights) {
    if (row < 0 || row >= kWarpRows) return;
#pragma unroll
    for (int n = 0; n < kProducts; ++n) {
      const uint4 b = weights.planes[n / 2];
      multiply_add(sums_[row][n], pixels, n % 2 == 0 ? b.x : b.z, n % 2 == 0 ? b.y : b.w);
    }
  }

  __device__ __half2 activation(int row, int product, int side) const {
    __half2 value = sums_[row][product].row(side);
    if constexpr (kKind == Kind::kPooling) {
      value = __hmax2(value, sums_[row + 1][product].row(side));
      value = __hmax2(value, __shfl_xor_sync(~0U, value, 4));
    }
    return __hmax2(value, __float2half2_rn(0));
  }

  int taps_per_plane_;
  const uint4* taps_;
  Sums sums_[kWarpRows][kProducts];
};

/// As many as can keep their sums in registers.
constexpr int kResidentBlocks = 2;

template <Kind kKind, int kPlanes>
__global__ __launch_bounds__(kBlockThreads, kResidentBlocks) void convolve(const Convolution layer) {
  using Warp = WarpTile<kKind, kPlanes>;
  // Turing cannot copy in the background, so a second patch would only take room from other blocks.
  constexpr int kStages = kAmpere ? 2 : 1;
  __shared__ uint4 patches[kStages][Warp::Fine::kPitch * (kBlockHeight + 2)];

  const ivec2 corner = layer.result.region.begin * (kKind == Kind::kPooling ? 2 : 1) +
                       ivec2(blockIdx.y * kBlockWidth, blockIdx.z * kBlockHeight);
  const int first_plane = static_cast<int>(blockIdx.x) * kPlanes;
  const int coarse_planes = kKind == Kind::kUpsampling ? layer.coarse.planes : 0;
  const int steps = coarse_planes + layer.fine.planes;
  const auto fetch = [&](int step) {
    uint4* patch = patches[step % kStages];
    if (kKind == Kind::kUpsampling && step < coarse_planes) {
      Warp::Coarse::fetch(patch, layer.coarse, step, corner / 2);
    } else if (step < steps) {
      Warp::Fine::fetch(patch, layer.fine, step - coarse_planes, corner);
    }
  };
  const auto next_patch = [&](int step) {
    if (kStages == 1) {
      __syncthreads();
      fetch(step);
    }
    finish_copies();
    if (kStages == 2) fetch(step + 1);
    return patches[step % kStages];
  };

  if (kStages == 2) fetch(0);
  Warp warp(layer, first_plane);
#pragma unroll 1
  for (int step = 0; step < coarse_planes; ++step) warp.add_coarse(next_patch(step));
#pragma unroll 1
  for (int step = coarse_planes; step < steps; ++step) warp.add_fine(next_patch(step));
  warp.store(layer, first_plane, corner);
}

template <Kind kKind, int kPlanes>
void launch_blocks(const Device& gpu, const Convolution& layer) {
  const ivec2 size = layer.result.region.size() * (kKind == Kind::kPooling ? 2 : 1);
  // Blocks that read the same pixels run together, so that only the first goes to memory.
  const dim3 blocks(layer.result.planes / kPlanes, ceil_div(size.x, kBlockWidth),
                    ceil_div(size.y, kBlockHeight));
  convolve<kKind, kPlanes><<<blocks, kBlockThreads, 0, gpu.stream()>>>(layer);
  check_launch("convolve");
}

template <Kind kKind>
void launch_kind(const Device& gpu, const Convolution& layer) {
  if (layer.result.planes % 2 == 0) return launch_blocks<kKind, 2>(gpu, layer);
  launch_blocks<kKind, 1>(gpu, layer);
}

}  // namespace

void convolve_on_gpu(const Device& gpu, const Convolution& layer) {
  switch (layer.kind) {
    case Kind::kPlain:
      return launch_kind<Kind::kPlain>(gpu, layer);
    case Kind::kPooling:
      return launch_kind<Kind::kPooling>(gpu, layer);
    case Kind::kUpsampling:
      return launch_kind<Kind::kUpsampling>(gpu, layer);
    case Kind::kOutput:
      return launch_blocks<Kind::kOutput, 1>(gpu, layer);
  }
}

}  // namespace lucida::kernels::unet
