#include "kernels/denoise/open_image_denoise.h"

#include <algorithm>
#include <ranges>

#include "kernels/denoise/network.h"

namespace lucida::kernels {

OpenImageDenoise::OpenImageDenoise(Device device) : device_(std::move(device)) {
  if (device_.is_cuda())
    network_ = std::make_unique<unet::Network>(device_, unet::read_weights(library_.weights()));
}

OpenImageDenoise::~OpenImageDenoise() = default;

void OpenImageDenoise::reserve(ivec2 size, bool transparent) {
  if (transparent) shadows_.reserve(device_, size);
  picture_.reserve(device_, pixel_count(size));
  if (network_) network_->reserve(size);
}

void OpenImageDenoise::filter(const FilmView& film, View<const vec4> alpha, Progress* progress) {
  const View<vec4> picture{picture_.data(), film.pixels.size};
  if (network_) {
    network_->run(film, alpha, picture);
  } else {
    library_.run(film, alpha, picture, progress);
  }
}

View<const vec4> OpenImageDenoise::run(const FilmView& film, Progress* progress) {
  if (progress != nullptr) progress->report(0);
  reserve(film.size);
  const View<const vec4> picture{picture_.data(), film.pixels.size};
  View<const vec4> alpha = film.pixels;
  // On a GPU, waiting for the answer would cost more than the network does.
  const auto is_shadow = [&film](std::size_t i) { return film.is_shadow(i); };
  if (film.transparent &&
      (network_ || std::ranges::any_of(std::views::iota(std::size_t{0}, picture.size), is_shadow))) {
    filter(shadows_.of(device_, film), alpha, progress);
    alpha = shadows_.alpha(device_, film, picture);
  }
  filter(film, alpha, progress);
  if (progress != nullptr) progress->report(1);
  return picture;
}

}  // namespace lucida::kernels
