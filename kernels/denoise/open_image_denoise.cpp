#include "kernels/denoise/open_image_denoise.h"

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

View<const vec4> OpenImageDenoise::run(const FilmView& film, Progress* progress) {
  if (progress != nullptr) progress->report(0);
  // The network leaves alpha alone, and would lay a faint haze over the open ground if it were given it.
  const View<const vec4> alpha = film.transparent ? shadows_.run(device_, film) : film.pixels;
  reserve(film.size);
  const View<vec4> picture{picture_.data(), film.pixels.size};
  if (network_) {
    network_->run(film, alpha, picture);
  } else {
    library_.run(film, alpha, picture, progress);
  }
  if (progress != nullptr) progress->report(1);
  return picture;
}

}  // namespace lucida::kernels
