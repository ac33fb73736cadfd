#include <cuda_fp16.h>

#include "kernels/core/atomics.h"
#include "kernels/core/color.h"
#include "kernels/denoise/network.h"
#include "kernels/denoise/network_convolution.h"
#include "kernels/denoise/network_features.h"
#include "kernels/exec/launch.cuh"

namespace lucida::kernels::unet {
namespace {

/// The perceptually uniform curve that the weights were trained with: a line, a power and a logarithm, which
/// take the largest half float to 1.
struct Transfer {
  static constexpr float kSlope = 1.41283765e3F;
  static constexpr float kPowerScale = 1.64593172F;
  static constexpr float kPower = 0.431384981F;
  static constexpr float kPowerOffset = -2.94139609e-3F;
  static constexpr float kLogScale = 0.192653254F;
  static constexpr float kLogShift = 6.26026094e-3F;
  static constexpr float kLogOffset = 0.998620152F;
  static constexpr float kRange = 3.135119F;

  LUCIDA_HD static float encode(float y) {
    const float x = y <= 1.57945760e-6F   ? kSlope * y
                    : y <= 3.22087631e-2F ? kPowerScale * powf(y, kPower) + kPowerOffset
                                          : kLogScale * logf(y + kLogShift) + kLogOffset;
    return x / kRange;
  }

  LUCIDA_HD static float decode(float code) {
    const float x = code * kRange;
    return x <= 2.23151711e-3F ? x / kSlope
           : x <= 0.370974749F ? powf((x - kPowerOffset) / kPowerScale, 1 / kPower)
                               : expf((x - kLogOffset) / kLogScale) - kLogShift;
  }
};

/// The exposure is metered on bins of at most 16x16 pixels, whose means are less noisy than pixels.
struct Bins {
  static constexpr float kLogUnit = 1 << 16;
  static constexpr float kDarkest = 1e-8F;

  ivec2 size;
  ivec2 count = ceil_div(size, ivec2(16));
  /// For each row of bins, the mean luminance of each column of pixels.
  float* columns = nullptr;

  LUCIDA_HD int edge(int axis, std::size_t bin) const {
    return static_cast<int>(bin * size[axis] / count[axis]);
  }
};

struct MeterColumns {
  Bins bins;
  View<const vec4> pixels;

  LUCIDA_HD void operator()(std::size_t i) const {
    const int width = bins.size.x;
    const int top = bins.edge(1, i / width);
    const int bottom = bins.edge(1, i / width + 1);
    float sum = 0;
    for (int y = top; y < bottom; ++y)
      sum += luminance(color_feature(pixels[pixel_count({width, y}) + i % width]));
    bins.columns[i] = sum / static_cast<float>(bottom - top);
  }
};

struct MeterBins {
  Bins bins;
  Exposure* exposure;

  LUCIDA_HD void operator()(std::size_t i) const {
    const int left = bins.edge(0, i % bins.count.x);
    const int right = bins.edge(0, i % bins.count.x + 1);
    float sum = 0;
    for (int x = left; x < right; ++x) sum += bins.columns[i / bins.count.x * bins.size.x + x];
    const float mean = sum / static_cast<float>(right - left);
    if (mean <= Bins::kDarkest) return;
    atomic_add(exposure->log_sum, static_cast<u64>((log2f(mean) - log2f(Bins::kDarkest)) * Bins::kLogUnit));
    atomic_add(exposure->bins, 1);
  }
};

struct SetExposure {
  Exposure* exposure;

  LUCIDA_HD void operator()(std::size_t /*only*/) const {
    constexpr float kMiddleGrey = 0.18F;
    const u32 bins = exposure->bins;
    const float stops = static_cast<float>(exposure->log_sum) / Bins::kLogUnit / static_cast<float>(bins);
    *exposure = {.scale = bins > 0 ? kMiddleGrey / exp2f(stops + log2f(Bins::kDarkest)) : 1};
  }
};

struct Encode {
  FilmView film;
  const Exposure* exposure;
  Tensor input;

  LUCIDA_HD void operator()(std::size_t index) const {
    const auto n = static_cast<int>(index);
    const ivec2 at = input.region.begin + ivec2(n % input.region.size().x, n / input.region.size().x);
    Channels channels{};
    if (at.x < film.size.x && at.y < film.size.y) {
      const std::size_t i = pixel_count({film.size.x, at.y}) + at.x;
      const Aovs aov = film.aovs[i];
      const vec3 color = glm::min(color_feature(film.pixels[i]) * exposure->scale, kBrightest);
      const vec3 albedo = albedo_feature(aov);
      const vec3 normal = normal_feature(aov) * 0.5F + 0.5F;
      const float features[kInputChannels] = {Transfer::encode(color.x),
                                              Transfer::encode(color.y),
                                              Transfer::encode(color.z),
                                              albedo.x,
                                              albedo.y,
                                              albedo.z,
                                              normal.x,
                                              normal.y,
                                              normal.z};
      for (int c = 0; c < kInputChannels; ++c)
        channels.slots[slot_of(c)] = __half_raw(__float2half(features[c])).x;
    }
    input.data[index] = channels;
  }
};

struct Decode {
  FilmView film;
  View<const vec4> alpha;
  const Exposure* exposure;
  View<vec4> picture;

  LUCIDA_HD void operator()(std::size_t i) const {
    const vec4 code = picture[i];
    const vec3 color(Transfer::decode(code.x), Transfer::decode(code.y), Transfer::decode(code.z));
    picture[i] = {
        is_blank(film.pixels[i], film.aovs[i]) ? vec3(0) : clamped(color / exposure->scale, 0, kBrightest),
        alpha[i].w};
  }
};

}  // namespace

Network::Network(Device device, const Weights& weights, std::size_t max_scratch_bytes)
    : device_(std::move(device)),
      planes_(weights.planes),
      taps_(device_, weights.taps),
      biases_(device_, weights.biases),
      exposure_(device_, 1),
      max_scratch_bytes_(max_scratch_bytes) {
  exposure_.zero();
}

void Network::reserve(ivec2 size) {
  if (size == size_) return;
  size_ = ivec2(0);
  for (std::size_t limit = max_scratch_bytes_;; limit /= 2) {
    tiling_ = plan_tiles(size, planes_, limit);
    try {
      scratch_.reserve(device_, tiling_.scratch);
      size_ = size;
      return;
    } catch (const OutOfMemory&) {
      if (tiling_.scratch * sizeof(Channels) > limit) throw;
    }
  }
}

void Network::run(const FilmView& film, View<const vec4> alpha, View<vec4> picture) {
  reserve(film.size);
  expose(film, picture);
  for (const Tile& tile : tiling_.tiles) run_tile(tile, film, picture);
  launch(device_, film.pixels.size, Decode{film, alpha, exposure_.data(), picture});
}

void Network::expose(const FilmView& film, View<vec4> spare) {
  const Bins bins{.size = film.size, .columns = reinterpret_cast<float*>(spare.data)};
  launch(device_, pixel_count({film.size.x, bins.count.y}), MeterColumns{bins, film.pixels});
  launch(device_, pixel_count(bins.count), MeterBins{bins, exposure_.data()});
  launch(device_, 1, SetExposure{exposure_.data()});
}

void Network::run_tile(const Tile& tile, const FilmView& film, View<vec4> picture) {
  const auto tensor = [&](int i) {
    return Tensor{scratch_.data() + tile.offsets[i], tile.regions[i], planes_[i]};
  };
  launch(device_, tile.regions[0].area(), Encode{film, exposure_.data(), tensor(0)});
  Convolution step{
      .taps = taps_.data(), .biases = biases_.data(), .picture = picture.data, .picture_width = film.size.x};
  for (int i = 0; i < kLayerCount; ++i) {
    step.kind = kLayers[i].kind;
    step.coarse = step.kind == Kind::kUpsampling ? tensor(i) : Tensor();
    step.fine = tensor(kLayers[i].source);
    step.result = tensor(i + 1);
    if (device_.is_cuda()) {
      convolve_on_gpu(device_, step);
    } else {
      convolve_on_cpu(step);
    }
    step.taps += step.result.planes * taps_per_plane(step.coarse.planes, step.fine.planes);
    step.biases += step.result.planes * kPlaneChannels;
  }
}

}  // namespace lucida::kernels::unet
