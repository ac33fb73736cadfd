// Makes small pictures on one core, one at a time, so that the window and the main picture keep their pace.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <variant>

#include "app/render/settings.h"
#include "app/scene/scene.h"

namespace lucida::viewer {

/// Rendered on the CPU with settings.render.spp samples. Shots of one scene in a row share its trees.
struct ThumbnailShot {
  scene::Scene scene;
  render::Settings settings;
};

/// Runs on the thumbnailer's thread, so it holds copies of all that it needs. It is given the size in pixels.
/// A ready picture of any other size is shrunk to fit.
using ThumbnailSource = std::function<std::variant<ThumbnailShot, Image8>(ivec2)>;

/// Used from one thread.
class Thumbnailer {
 public:
  /// `wake` is called on the other thread when take() has a picture.
  explicit Thumbnailer(std::function<void()> wake);

  /// From start() until take() has given the picture.
  bool busy() const { return busy_; }
  void start(ThumbnailSource source, ivec2 size);
  /// One that failed has no pixels.
  std::optional<Image8> take();

 private:
  void run(const std::stop_token& stop);

  const std::function<void()> wake_;
  bool busy_ = false;
  std::mutex mutex_;
  std::condition_variable_any started_;
  ThumbnailSource source_;
  ivec2 size_{0};
  std::optional<Image8> picture_;
  std::jthread thread_;
};

}  // namespace lucida::viewer
