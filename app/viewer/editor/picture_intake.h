// How picture files reach the editor: dropped on the window or browsed for, then read in the background.
#pragma once

#include <deque>
#include <functional>
#include <future>
#include <optional>

#include "app/scene/pictures.h"
#include "app/viewer/session/session.h"
#include "app/viewer/widgets/widgets.h"

namespace lucida::viewer::edit {

struct DroppedPicture {
  std::string path;
  /// In the pointer's units.
  ImVec2 at;
  bool shift = false;
};

class PictureIntake {
 public:
  /// Runs once the scene has the picture, and is given its path there.
  using Use = std::function<void(const std::string&)>;

  /// It is on offer for the rest of this frame.
  void offer(DroppedPicture picture) { dropped_ = std::move(picture); }
  /// The picture that was dropped on this region, if any.
  std::optional<DroppedPicture> take_drop(const Region& region);
  bool offers_environment() const;

  void browse(Use use);
  /// True once after browse(): the file browser should be shown.
  bool take_wish_to_browse() { return std::exchange(wants_browser_, false); }
  void browsed(const std::string& path);

  void read(const std::string& path, Use use);
  /// Call before a frame's drop is offered. Uses the pictures that have been read, and reports failures.
  void poll(Session& session);
  /// No picture that is on its way will be used.
  void forget();
  bool pending() const { return !pending_.empty(); }

 private:
  struct Pending {
    std::string path;
    std::future<scene::PictureFile> file;
    Use use;
  };

  std::optional<DroppedPicture> dropped_;
  Use browsing_;
  bool wants_browser_ = false;
  std::deque<Pending> pending_;
};

/// By its name: it becomes the environment, unless it is dropped on a texture slot.
bool lights_scene(const std::string& path);
/// By its name, and not one that Lucida rendered, which opens as a scene.
bool is_plain_picture(const std::string& path);

}  // namespace lucida::viewer::edit
