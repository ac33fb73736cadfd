#include "app/batch/clamp_residual.h"

#include <string>

namespace lucida::batch {
namespace {

constexpr const char* kLayer = "excess.";

}  // namespace

ImageF take_residual(ImageF& film, bool transparent) {
  ImageF residual;
  for (std::size_t i = 0; i < film.pixels.size(); ++i) {
    vec4& pixel = film.pixels[i];
    const vec4 clipped(glm::max(vec3(pixel), 0.0F), transparent ? clamp01(pixel.w) : pixel.w);
    if (clipped == pixel) continue;
    if (residual.pixels.empty()) residual = ImageF(film.size);
    residual.pixels[i] = pixel - clipped;
    pixel = clipped;
  }
  return residual;
}

std::vector<io::ExrChannel> residual_channels(const ImageF& residual) {
  if (residual.pixels.empty()) return {};
  std::vector<io::ExrChannel> channels = io::color_channels(residual, true);
  for (io::ExrChannel& channel : channels) channel.name.insert(0, kLayer);
  return channels;
}

void restore_clamp_residual(std::span<const u8> bytes, const io::ExrHeader& header, ImageF& film) {
  if (!header.channels.contains(std::string(kLayer) + "A")) return;
  ImageF residual(film.size);
  decode_exr_channels(bytes, film.size, residual_channels(residual));
  for (std::size_t i = 0; i < film.pixels.size(); ++i) film.pixels[i] += residual.pixels[i];
}

}  // namespace lucida::batch
