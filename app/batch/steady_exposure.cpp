#include "app/batch/steady_exposure.h"

#include <algorithm>

#include "app/render/develop.h"
#include "app/render/scene_defaults.h"
#include "kernels/post/metering.h"

namespace lucida::batch {

double metered_exposure(const Device& device, render::Renderer& renderer, Frames& frames, ivec2 size,
                        const Progress& progress) {
  constexpr int kReadings = 8;
  constexpr int kSide = 96;
  constexpr int kSamples = 16;
  const ivec2 thumbnail = glm::max(size * kSide / std::max({size.x, size.y, kSide}), 1);
  const int readings = std::min(kReadings, frames.count());
  double sum = 0;
  int lit = 0;
  for (int i = 0; i < readings; ++i) {
    const Frames::Frame frame = frames.at(i * frames.count() / readings);
    render::Settings settings = render::settings_from(frame.params);
    settings.render.denoise = render::Denoise::kOff;
    settings.render.noise_threshold = 0;
    settings.render.first_sample = 0;
    settings.render.seed ^= 1U;  // so that no frame of this size takes these samples for its own
    renderer.sync(frame.scene, render::time_from(frame.params));
    renderer.configure(settings, thumbnail);
    while (renderer.advance(200, kSamples).samples < kSamples) progress.check_cancelled();
    const render::Picture picture = renderer.final_picture(nullptr);
    if (const std::optional<float> stops =
            kernels::metered_stops(device, picture.pixels, picture.size, picture.transparent)) {
      sum += *stops;
      ++lit;
    }
  }
  return sum / std::max(lit, 1);
}

}  // namespace lucida::batch
