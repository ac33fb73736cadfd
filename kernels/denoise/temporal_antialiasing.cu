#include <utility>

#include "kernels/denoise/temporal_antialiasing.h"
#include "kernels/exec/launch.cuh"

namespace lucida::kernels {
namespace {

/// The most samples that the earlier picture counts for, since each resampling blurs it. An upscaled frame is
/// blurred anyway, and a pixel with many samples of its own has little to gain.
constexpr float kHeldSamples = 4;
constexpr float kHeldWhenUpscaled = 8;
constexpr float kHeldBesideMany = 2;
constexpr float kHeldWhenRelit = 1;

struct Antialias {
  const vec4* frame;
  const u8* samples;
  GBuffer gbuffer;
  PixelGrid grid;
  EarlierPicture earlier;
  float most_held;
  vec4* colors;
  EarlierPixel* pixels;

  LUCIDA_HD void operator()(std::size_t i) const {
    const ivec2 pixel = grid.pixel(i);
    vec4 low(kInfinity);
    vec4 high(-kInfinity);
    int nearest = static_cast<int>(i);
    float depth = kInfinity;
    for (int n = 0; n < 9; ++n) {
      const int index = grid.index(pixel + ivec2(n % 3, n / 3) - 1);
      low = glm::min(low, frame[index]);
      high = glm::max(high, frame[index]);
      // An edge moves with what is in front.
      if (const float other = gbuffer.motion[index].depth; other > 0 && other < depth) {
        depth = other;
        nearest = index;
      }
    }
    const MotionVector motion = gbuffer.motion[nearest];
    const vec2 position = earlier.grid.position_of(grid, vec2(pixel) + 0.5F + motion.offset);
    const float own = samples == nullptr ? 1 : samples[i];
    // A reflection does not move with its surface.
    const float most = (own > 1 ? fminf(kHeldBesideMany, most_held) : most_held) /
                       (1 + 2 * glm::min(gbuffer.surfaces[i].slide, 2.0F));
    const float held =
        glm::min(earlier.samples_at(position, motion.previous_depth, gbuffer.surfaces[nearest].slope), most);
    vec4 color = frame[i];
    if (held > 0)
      color += (glm::clamp(earlier.color_at(position), low, high) - color) * (held / (held + own));
    colors[i] = color;
    pixels[i] = {depth, held + own};
  }
};

struct FadeIntoStill {
  const vec4* still;
  PixelGrid grid;
  EarlierPicture earlier;
  float share;
  vec4* colors;
  EarlierPixel* pixels;

  LUCIDA_HD void operator()(std::size_t i) const {
    // With no depths, only the colours nearby keep the next frame from taking what has been uncovered.
    pixels[i] = {kInfinity, kInfinity};
    if (!(share > 0)) {
      colors[i] = still[i];
      return;
    }
    const vec4 frame = earlier.grid.size == grid.size
                           ? earlier.colors[i]
                           : earlier.color_at(earlier.grid.position_of(grid, vec2(grid.pixel(i)) + 0.5F));
    colors[i] = glm::mix(still[i], frame, share);
  }
};

}  // namespace

void TemporalAntialiaser::History::resize(const Device& device, ivec2 size) {
  grid = {};
  colors.reserve(device, pixel_count(size));
  pixels.reserve(device, pixel_count(size));
  grid = {size, 1};
}

View<const vec4> TemporalAntialiaser::run(const Device& device, View<const vec4> frame, const u8* samples,
                                          const GBuffer& gbuffer, bool relit) {
  spare_.resize(device, gbuffer.size);
  launch(device, frame.size,
         Antialias{frame.data, samples, gbuffer, spare_.grid, earlier(),
                   relit                   ? kHeldWhenRelit
                   : gbuffer.upscale() > 1 ? kHeldWhenUpscaled
                                           : kHeldSamples,
                   spare_.colors.data(), spare_.pixels.data()});
  std::swap(history_, spare_);
  return {history_.colors.data(), frame.size};
}

View<const vec4> TemporalAntialiaser::fade_into(const Device& device, View<const vec4> still, ivec2 size,
                                                int samples, float worth) {
  const auto count = static_cast<float>(samples);
  // A smaller frame is blurred, and so worth less.
  worth *= glm::min(history_.grid.per_pixel_of({size, 1}), 1.0F);
  const float share = worth / (worth + count) * (1 - sqr(count / kFadeSamples));
  spare_.resize(device, size);
  launch(
      device, still.size,
      FadeIntoStill{still.data, spare_.grid, earlier(), share, spare_.colors.data(), spare_.pixels.data()});
  return {spare_.colors.data(), still.size};
}

}  // namespace lucida::kernels
