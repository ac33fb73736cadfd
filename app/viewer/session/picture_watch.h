// Reads the pictures on a scene's materials and labels again, in the background, when they are saved again.
#pragma once

#include <set>

#include "app/scene/pictures.h"
#include "app/viewer/session/background.h"
#include "app/viewer/session/file_watch.h"

namespace lucida::viewer {

/// Used from one thread.
class PictureWatch {
 public:
  explicit PictureWatch(std::function<void()> wake) : watch_(std::move(wake)) {}

  /// Call once a frame with the scene that is shown. Returns the pictures that have been read again.
  scene::Pictures poll(const scene::Scene& scene);
  bool busy() const { return reader_.busy(); }

 private:
  FileWatch watch_;
  std::shared_ptr<const scene::Pictures> watched_;
  /// From before each was last read.
  FileStamps stamps_;
  /// A UDIM set has several files.
  std::map<std::string, std::set<std::string>> pictures_by_file_;
  Background<scene::Pictures> reader_;
};

}  // namespace lucida::viewer
