#include "kernels/core/color.h"
#include "kernels/core/hash.h"
#include "kernels/exec/launch.cuh"
#include "kernels/post/metering.h"
#include "kernels/post/resolve.h"
#include "kernels/post/tone_map.h"

namespace lucida::kernels {
namespace {

constexpr int kZonesAcross = 16;
constexpr std::size_t kZones = std::size_t{kZonesAcross} * kZonesAcross;
constexpr int kTapsAcross = 12;
constexpr float kMiddleGrey = 0.18F;

/// Not a number and negative values become 0; the ceiling keeps the curves' squares finite.
LUCIDA_HD vec3 displayable(vec3 c) {
  for (int i = 0; i < 3; ++i) c[i] = c[i] > 0 ? glm::min(c[i], 1e12F) : 0;
  return c;
}

LUCIDA_HD u8 to_byte(float share) { return static_cast<u8>(lrintf(255 * share)); }

struct Source {
  View<const vec4> pixels;
  ivec2 size;
  bool transparent;

  /// With straight alpha.
  LUCIDA_HD vec4 at(int x, int y) const {
    const auto row = static_cast<std::size_t>(glm::clamp(y, 0, size.y - 1));
    const vec4 pixel = pixels[row * size.x + glm::clamp(x, 0, size.x - 1)];
    if (!transparent) return {displayable(vec3(pixel)), 1};
    if (!(pixel.w > 0)) return vec4(0);
    const float alpha = glm::min(pixel.w, 1.0F);
    return {displayable(vec3(pixel) / alpha), alpha};
  }
};

struct ResolvePixel {
  Source from;
  View<Rgba8> to;
  ivec2 to_size;
  /// Exposure and white balance.
  glm::mat3 grade;
  /// A further factor, if not empty.
  View<const float> metered;
  ToneMap tone_map;
  Backdrop backdrop;
  bool plated;
  Gradient gradient;
  /// If not empty, it stands for the gradient.
  View<const vec4> plate;

  LUCIDA_HD vec3 curve(vec3 c) const {
    switch (tone_map) {
      case ToneMap::kNeutral:
        return tone_map_neutral(c);
      case ToneMap::kAgx:
        return tone_map_agx(c);
      case ToneMap::kAces:
        return tone_map_aces(c);
      case ToneMap::kLinear:
        break;
    }
    return glm::min(c, vec3(1));
  }

  /// Premultiplied.
  LUCIDA_HD vec4 mapped(int x, int y) const {
    const vec4 pixel = from.at(x, y);
    const vec3 graded = grade * vec3(pixel) * (metered.empty() ? 1 : metered[0]);
    return vec4(curve(displayable(graded)), 1) * pixel.w;
  }

  /// Filters after tone mapping, or one bright sample would flood its neighbours.
  LUCIDA_HD vec4 filtered(ivec2 pixel) const {
    const vec2 position = (vec2(pixel) + 0.5F) * vec2(from.size) / vec2(to_size) - 0.5F;
    const ivec2 p(glm::floor(position));
    const vec2 f = position - vec2(p);
    return glm::mix(glm::mix(mapped(p.x, p.y), mapped(p.x + 1, p.y), f.x),
                    glm::mix(mapped(p.x, p.y + 1), mapped(p.x + 1, p.y + 1), f.x), f.y);
  }

  /// In sRGB. The squares grow with the picture, so that they look alike at any DPI.
  LUCIDA_HD float behind(ivec2 pixel) const {
    if (backdrop != Backdrop::kCheckerboard) return 1;
    const ivec2 square = pixel / (8 * glm::max(to_size.y / 512, 1));
    return (square.x + square.y) % 2 == 0 ? 0.8F : 0.68F;
  }

  /// Mixed before encoding, so that a shadow is as dark as on a real ground.
  LUCIDA_HD Rgba8 over_plate(vec4 shown, std::size_t i, ivec2 pixel) const {
    const vec3 back = plate.empty() ? gradient.at(pixel.y, to_size.y) : vec3(plate[i]);
    // Without it a slow gradient shows bands.
    const float dither =
        gradient.top == gradient.bottom ? 0 : (unit_float(hash32(static_cast<u32>(i))) - 0.5F) / 255;
    vec3 c;
    for (int k = 0; k < 3; ++k)
      c[k] = clamp01(linear_to_srgb(clamp01(shown[k]) + (1 - shown.w) * clamp01(back[k])) + dither);
    return {to_byte(c.x), to_byte(c.y), to_byte(c.z), 255};
  }

  LUCIDA_HD void operator()(std::size_t i) const {
    const ivec2 pixel(i % to_size.x, i / to_size.x);
    const vec4 shown = from.size == to_size ? mapped(pixel.x, pixel.y) : filtered(pixel);
    if (plated) {
      to[i] = over_plate(shown, i, pixel);
      return;
    }
    vec3 c(0);
    for (int k = 0; k < 3 && shown.w > 0; ++k) c[k] = linear_to_srgb(clamp01(shown[k] / shown.w));
    // Mixed after encoding, as browsers and picture editors will mix the PNG file.
    const bool clear = backdrop == Backdrop::kClear;
    if (!clear) c = glm::mix(vec3(behind(pixel)), c, shown.w);
    to[i] = {to_byte(c.x), to_byte(c.y), to_byte(c.z), to_byte(clear ? shown.w : 1)};
  }
};

/// Averaging a zone before its logarithm is taken keeps the reading steady while the noise falls. Only opaque
/// pixels count: the others are background, or the shadows on it.
struct MeterZone {
  Source from;
  View<float> zones;

  LUCIDA_HD void operator()(std::size_t i) const {
    const ivec2 first = ivec2(i % kZonesAcross, i / kZonesAcross) * kTapsAcross;
    const vec2 step = vec2(from.size) / static_cast<float>(kZonesAcross * kTapsAcross);
    vec2 sum(0);
    for (int y = 0; y < kTapsAcross; ++y) {
      for (int x = 0; x < kTapsAcross; ++x) {
        const ivec2 p((vec2(first + ivec2(x, y)) + 0.5F) * step);
        if (const vec4 pixel = from.at(p.x, p.y); pixel.w > 0.99F) sum += vec2(luminance(vec3(pixel)), 1);
      }
    }
    zones[i] = sum.x / glm::max(sum.y, 1.0F);
  }
};

/// A black background and the lamps themselves say nothing about how the subject is lit. This gives each zone
/// its stops and a weight of 1, or 0 if it is black, among the darkest 20% or among the brightest 5%.
struct WeighZone {
  View<const float> zones;
  View<vec2> readings;

  LUCIDA_HD void operator()(std::size_t i) const {
    constexpr float kBlack = 1e-9F;
    int lit = 0;
    int darker = 0;
    for (std::size_t other = 0; other < zones.size; ++other) {
      if (zones[other] < kBlack) continue;
      ++lit;
      if (zones[other] < zones[i] || (zones[other] == zones[i] && other < i)) ++darker;
    }
    const bool counts = zones[i] >= kBlack && darker >= lit / 5 && darker < lit - lit / 20;
    readings[i] = counts ? vec2(log2f(zones[i]), 1) : vec2(0);
  }
};

void read_zones(const Device& device, const Source& from, View<float> zones, View<vec2> readings) {
  launch(device, kZones, MeterZone{from, zones});
  launch(device, kZones, WeighZone{zones, readings});
}

struct ChooseScale {
  View<const vec2> readings;
  View<float> scale;

  LUCIDA_HD void operator()(std::size_t /*i*/) const {
    vec2 sum(0);
    for (std::size_t zone = 0; zone < readings.size; ++zone) sum += readings[zone];
    scale[0] = sum.y > 0 ? kMiddleGrey / exp2f(sum.x / sum.y) : 1;
  }
};

}  // namespace

std::optional<float> metered_stops(const Device& device, View<const vec4> pixels, ivec2 size,
                                   bool transparent) {
  const Buffer<float> zones(device, kZones);
  const Buffer<vec2> readings(device, kZones);
  read_zones(device, {pixels, size, transparent}, zones.view(), readings.view());
  vec2 sum(0);
  for (const vec2 reading : readings.download()) sum += reading;
  return sum.y > 0 ? std::optional(std::log2(kMiddleGrey) - sum.x / sum.y) : std::nullopt;
}

View<const float> Resolver::meter(const Device& device, View<const vec4> pixels, ivec2 size,
                                  bool transparent) {
  zones_.reserve(device, kZones);
  readings_.reserve(device, kZones);
  scale_.reserve(device, 1);
  read_zones(device, {pixels, size, transparent}, zones_.view(), readings_.view());
  launch(device, 1, ChooseScale{readings_.view(), scale_.view()});
  return scale_.view();
}

View<const vec4> Resolver::fitted(const Device& device, const std::shared_ptr<const Plate>& plate,
                                  ivec2 size) {
  if (!plate || plate->picture.pixels.empty()) {
    plate_.reset();
    return {};
  }
  if (plate != plate_ || size != plate_size_ || plate_pixels_.device().ordinal() != device.ordinal()) {
    plate_pixels_.reserve(device, pixel_count(size));
    plate_pixels_.upload(plate->fitted(size).pixels);
    plate_ = plate;
    plate_size_ = size;
  }
  return {plate_pixels_.data(), pixel_count(size)};
}

void Resolver::resolve(const Device& device, View<const vec4> from, ivec2 from_size,
                       const DisplaySettings& settings, View<Rgba8> to, ivec2 to_size) {
  if (from.empty()) throw Error("there is no picture to show");
  const bool transparent = settings.backdrop != Backdrop::kOpaque;
  const View<const float> metered =
      settings.auto_exposure ? meter(device, from, from_size, transparent) : View<const float>{};
  const glm::mat3 grade = white_balance(settings.temperature, settings.tint) * std::exp2(settings.exposure);
  const bool plated = transparent && settings.plate != nullptr;
  launch(device, pixel_count(to_size),
         ResolvePixel{{from, from_size, transparent},
                      to,
                      to_size,
                      grade,
                      metered,
                      settings.tone_map,
                      settings.backdrop,
                      plated,
                      plated ? settings.plate->gradient : Gradient{},
                      fitted(device, settings.plate, to_size)});
}

}  // namespace lucida::kernels
