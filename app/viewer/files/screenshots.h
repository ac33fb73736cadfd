// Saves screenshots in the background, under names that are not yet taken.
#pragma once

#include <filesystem>
#include <functional>
#include <future>
#include <list>
#include <optional>

#include "app/viewer/session/session.h"

namespace lucida::viewer {

/// The destructor waits until every screenshot is written.
class Screenshots {
 public:
  /// Each goes to the first free lucida-NNN.png in the working folder, and carries the session's document.
  void save(std::shared_ptr<const Frame> frame, const Session& session);
  void save(Image8 window, const Session& session);

  bool busy() const { return !writing_.empty(); }
  /// The next file that has been written. Throws an Error for one that could not be.
  std::optional<std::filesystem::path> poll();

 private:
  void write(std::function<Image8()> develop, const Session& session);

  std::list<std::future<std::filesystem::path>> writing_;
};

}  // namespace lucida::viewer
