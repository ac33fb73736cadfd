#include "app/lab/view_params.h"

namespace lucida {

DisplaySettings display_settings(const Params& params, bool radiance, bool transparent) {
  const Backdrop backdrop = transparent ? Backdrop::kCheckerboard : Backdrop::kOpaque;
  if (!radiance) return {.tone_map = ToneMap::kLinear, .backdrop = backdrop};
  return {.exposure = params.get_float("view.exposure"),
          .auto_exposure = params.get_bool("view.auto_exposure"),
          .tone_map = static_cast<ToneMap>(params.get_choice("view.tone_map")),
          .temperature = params.get_float("view.temperature"),
          .tint = params.get_float("view.tint"),
          .backdrop = backdrop};
}

Image8 developed_picture(const Device& device, const Picture& picture, const Params& params,
                         Backdrop backdrop, std::optional<ivec2> size) {
  DisplaySettings settings = display_settings(params, picture.radiance);
  if (picture.transparent) settings.backdrop = backdrop;
  Image8 image;
  image.size = size.value_or(picture.size);
  const Buffer<Rgba8> bytes(device, pixel_count(image.size));
  Resolver resolver;
  resolver.resolve(device, picture.pixels, picture.size, settings, bytes.view(), image.size);
  image.pixels = bytes.download();
  return image;
}

}  // namespace lucida
