#include "app/batch/clamp_residual.h"

#include <string>

namespace lucida::batch {
namespace {

constexpr const char* kLayer = "excess.";

}  // namespace

ImageF clip_excess(ImageF& film, bool transparent) {
  ImageF excess;
  for (std::size_t i = 0; i < film.pixels.size(); ++i) {
    vec4& pixel = film.pixels[i];
    const vec4 clipped(glm::max(vec3(pixel), 0.0F), transparent ? clamp01(pixel.w) : pixel.w);
    if (clipped == pixel) continue;
    if (excess.pixels.empty()) excess = ImageF(film.size);
    excess.pixels[i] = pixel - clipped;
    pixel = clipped;
  }
  return excess;
}

std::vector<io::ExrChannel> excess_channels(const ImageF& excess) {
  if (excess.pixels.empty()) return {};
  std::vector<io::ExrChannel> channels = io::color_channels(excess, true);
  for (io::ExrChannel& channel : channels) channel.name.insert(0, kLayer);
  return channels;
}

void restore_clamp_residual(std::span<const u8> bytes, const io::ExrHeader& header, ImageF& film) {
  if (!header.channels.contains(std::string(kLayer) + "A")) return;
  ImageF excess(film.size);
  decode_exr_channels(bytes, film.size, excess_channels(excess));
  for (std::size_t i = 0; i < film.pixels.size(); ++i) film.pixels[i] += excess.pixels[i];
}

}  // namespace lucida::batch
