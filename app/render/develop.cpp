#include "app/render/develop.h"

namespace lucida::render {

kernels::DisplaySettings display_settings(const Settings::View& view, const Picture& picture,
                                          kernels::Backdrop backdrop) {
  if (!picture.transparent) backdrop = kernels::Backdrop::kOpaque;
  if (!picture.radiance)
    return {.tone_map = kernels::ToneMap::kLinear, .backdrop = backdrop, .plate = picture.plate};
  return {.exposure = static_cast<float>(view.exposure),
          .auto_exposure = view.auto_exposure,
          .tone_map = view.tone_map,
          .temperature = static_cast<float>(view.temperature),
          .tint = static_cast<float>(view.tint),
          .backdrop = backdrop,
          .plate = picture.plate};
}

Image8 developed_picture(const Device& device, const Picture& picture, const Settings::View& view,
                         kernels::Backdrop backdrop, std::optional<ivec2> size) {
  const kernels::DisplaySettings settings = display_settings(view, picture, backdrop);
  Image8 image;
  image.size = size.value_or(picture.size);
  const Buffer<Rgba8> bytes(device, pixel_count(image.size));
  kernels::Resolver resolver;
  resolver.resolve(device, picture.pixels, picture.size, settings, bytes.view(), image.size);
  image.pixels = bytes.download();
  return image;
}

}  // namespace lucida::render
