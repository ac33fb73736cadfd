#include "app/viewer/editor/picture_intake.h"

#include "app/base/futures.h"
#include "app/project/file_kinds.h"
#include "app/project/paths.h"
#include "app/project/picture_files.h"

namespace lucida::viewer::edit {

std::optional<DroppedPicture> PictureIntake::take_drop(const Region& region) {
  if (!dropped_) return std::nullopt;
  const ImVec2 at = dropped_->at;
  const bool inside =
      at.x >= region.min.x && at.y >= region.min.y && at.x < region.max.x && at.y < region.max.y;
  return inside ? std::exchange(dropped_, std::nullopt) : std::nullopt;
}

bool PictureIntake::offers_environment() const { return dropped_ && lights_scene(dropped_->path); }

void PictureIntake::browse(Use use) {
  browsing_ = std::move(use);
  wants_browser_ = true;
}

void PictureIntake::browsed(const std::string& path) {
  if (browsing_) read(path, std::exchange(browsing_, nullptr));
}

void PictureIntake::read(const std::string& path, Use use) {
  const std::string full = project::full_path(path).string();
  pending_.push_back({full, std::async(std::launch::async, project::try_picture, full), std::move(use)});
}

void PictureIntake::poll(Session& session) {
  if (const std::optional<DroppedPicture> missed = std::exchange(dropped_, std::nullopt)) {
    if (lights_scene(missed->path)) return session.open({missed->path});
    session.report("Drop a picture on an object to make a label, or on one of a material's texture slots.");
  }
  if (!pending() || !is_ready(pending_.front().file)) return;
  Pending first = std::move(pending_.front());
  pending_.pop_front();
  scene::PictureFile file = first.file.get();
  if (!first.use) return;
  if (!file.image) return session.report(file.problem);
  session.report(file.problem);
  set_picture(session.scene(), first.path, std::move(file));
  first.use(first.path);
}

void PictureIntake::forget() {
  browsing_ = nullptr;
  for (Pending& waiting : pending_) waiting.use = nullptr;
}

bool lights_scene(const std::string& path) {
  return project::has_extension(path, project::environment_extensions());
}

bool is_plain_picture(const std::string& path) {
  try {
    return project::has_extension(path, project::picture_extensions()) && !project::is_capture_file(path);
  } catch (const Error&) {
    return true;  // reading it as a picture says what is wrong
  }
}

}  // namespace lucida::viewer::edit
