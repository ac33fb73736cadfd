#include "kernels/denoise/open_image_denoise.h"

#include "kernels/denoise/network.h"

namespace lucida::kernels {

OpenImageDenoise::OpenImageDenoise(Device device, NetworkSize size)
    : device_(std::move(device)), size_(size) {
  if (device_.is_cuda())
    network_ = std::make_unique<unet::Network>(device_, unet::read_weights(library_.weights(size)));
}

OpenImageDenoise::~OpenImageDenoise() = default;

void OpenImageDenoise::reserve(ivec2 size) {
  picture_.reserve(device_, pixel_count(size));
  if (network_) network_->reserve(size);
}

View<const vec4> OpenImageDenoise::run(const FilmView& film, Progress* progress) {
  return denoise(film, {}, progress);
}

View<const vec4> OpenImageDenoise::run_next_frame(const FilmView& film) {
  return denoise(film, {.inertia = 0.9F, .half_sums = true}, nullptr);
}

View<const vec4> OpenImageDenoise::denoise(const FilmView& film, const unet::Mode& mode, Progress* progress) {
  if (progress != nullptr) progress->report(0);
  // The network leaves alpha alone, and would lay a faint haze over the open ground if it were given it.
  const View<const vec4> alpha = film.transparent ? shadows_.run(device_, film) : film.pixels;
  reserve(film.size);
  const View<vec4> picture{picture_.data(), film.pixels.size};
  if (network_) {
    network_->run(film, alpha, mode, picture);
  } else {
    library_.run(size_, film, alpha, picture, progress);
  }
  if (progress != nullptr) progress->report(1);
  return picture;
}

}  // namespace lucida::kernels
