#include "app/batch/layers.h"

#include <algorithm>

#include "kernels/core/format.h"

namespace lucida::batch {

io::ExrChannel coverage_channel(const ImageF& film) {
  return {"coverage.Y", &film.pixels[0].w, sizeof(vec4)};
}

std::vector<io::ExrChannel> film_channels(const ImageF& film, bool transparent,
                                          std::span<const kernels::Aovs> aovs, Layers layers) {
  std::vector<io::ExrChannel> channels = io::color_channels(film, transparent);
  const auto add = [&channels](std::string_view layer, std::string_view letters, const float* first) {
    for (const char letter : letters)
      channels.push_back({formatted("{}.{}", layer, letter), first++, sizeof(kernels::Aovs)});
  };
  if (layers >= Layers::kSurface) {
    add("albedo", "RGB", &aovs[0].albedo.x);
    add("normal", "XYZ", &aovs[0].normal.x);
    add("depth", "Z", &aovs[0].depth);
  }
  if (layers >= Layers::kAll) {
    add("emitted", "RGB", &aovs[0].emitted.x);
    add("moment", "Y", &aovs[0].moment);
    add("samples", "Y", &aovs[0].samples);
    // As A, it would make the sky see-through in other programs.
    if (!transparent) channels.push_back(coverage_channel(film));
  }
  return channels;
}

Layers layers_in(const io::ExrHeader& header) {
  const ImageF film({1, 1});
  const kernels::Aovs guide;
  const bool transparent = header.channels.contains("A");
  const auto present = [&header](const io::ExrChannel& channel) {
    return header.channels.contains(channel.name);
  };
  for (const Layers layers : {Layers::kAll, Layers::kSurface}) {
    if (std::ranges::all_of(film_channels(film, transparent, {&guide, 1}, layers), present)) return layers;
  }
  return Layers::kOff;
}

}  // namespace lucida::batch
