#include "app/viewer/engine/thumbnailer.h"

#include <utility>

#include <sys/resource.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include "app/render/develop.h"
#include "app/render/renderer.h"
#include "app/render/scene_defaults.h"

namespace lucida::viewer {
namespace {

/// The mean of the pixels that each covers, weighted by their alpha. The margins are clear.
Image8 shrunk_to_fit(const Image8& image, ivec2 size) {
  Image8 small(size);
  const vec2 ratios = vec2(image.size) / vec2(size);
  const float step = std::max(ratios.x, ratios.y);
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const vec2 corner = 0.5F * vec2(image.size) + step * (vec2(x, y) - 0.5F * vec2(size));
      const ivec2 from = glm::max(ivec2(floor(corner)), 0);
      const ivec2 to = glm::min(ivec2(ceil(corner + step)), image.size);
      vec4 sum(0);
      for (int row = from.y; row < to.y; ++row) {
        for (int column = from.x; column < to.x; ++column) {
          const Rgba8 pixel = image.at(column, row);
          sum += static_cast<float>(pixel.a) * vec4(pixel.r, pixel.g, pixel.b, 1);
        }
      }
      if (sum.w == 0) continue;
      const glm::u8vec4 mean(
          round(vec4(vec3(sum) / sum.w, sum.w / static_cast<float>(pixel_count(to - from)))));
      small.at(x, y) = {mean.x, mean.y, mean.z, mean.w};
    }
  }
  return small;
}

Image8 make_thumbnail(const ThumbnailSource& source, ivec2 size, std::optional<render::Renderer>& renderer,
                      const std::stop_token& stop) {
  const std::variant<ThumbnailShot, Image8> subject = source(size);
  if (const auto* ready = std::get_if<Image8>(&subject)) return shrunk_to_fit(*ready, size);
  const auto& [scene, settings] = std::get<ThumbnailShot>(subject);
  if (!renderer) renderer.emplace(Device());
  renderer->sync(scene, render::time_from(settings.scene));
  renderer->configure(settings, size);
  constexpr double kStepMs = 20;
  for (render::Stats stats; stats.samples < settings.render.spp && !stats.converged;) {
    if (stop.stop_requested()) return {};
    stats = renderer->advance(kStepMs, settings.render.spp);
  }
  return developed_picture(Device(), renderer->final_picture(nullptr), settings.view);
}

}  // namespace

Thumbnailer::Thumbnailer(std::function<void()> wake)
    : wake_(std::move(wake)), thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Thumbnailer::start(ThumbnailSource source, ivec2 size) {
  const std::scoped_lock lock(mutex_);
  source_ = std::move(source);
  size_ = size;
  busy_ = true;
  started_.notify_one();
}

std::optional<Image8> Thumbnailer::take() {
  const std::scoped_lock lock(mutex_);
  busy_ = busy_ && !picture_;
  return std::exchange(picture_, std::nullopt);
}

void Thumbnailer::run(const std::stop_token& stop) {
  // Beside a busy thread this one gets a third of the core, so thumbnails still come during a CPU render.
  constexpr int kNiceness = 3;
  constexpr std::chrono::seconds kKeepRenderer{2};
  const auto self = static_cast<id_t>(gettid());
  setpriority(PRIO_PROCESS, self, getpriority(PRIO_PROCESS, self) + kNiceness);
  tbb::task_arena one_core(1);
  std::optional<render::Renderer> renderer;
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex_);
    started_.wait_for(lock, stop, kKeepRenderer, [this] { return source_ != nullptr; });
    const ThumbnailSource source = std::exchange(source_, nullptr);
    const ivec2 size = size_;
    lock.unlock();
    if (!source) {
      renderer.reset();
      continue;
    }
    Image8 picture;
    try {
      one_core.execute([&] { picture = make_thumbnail(source, size, renderer, stop); });
    } catch (const std::exception&) {
      renderer.reset();  // choosing what it stands for reports the cause
    }
    lock.lock();
    picture_ = std::move(picture);
    lock.unlock();
    wake_();
  }
}

}  // namespace lucida::viewer
