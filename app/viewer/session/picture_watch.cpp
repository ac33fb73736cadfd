#include "app/viewer/session/picture_watch.h"

#include "app/project/picture_files.h"

namespace lucida::viewer {

scene::Pictures PictureWatch::poll(const scene::Scene& scene) {
  if (std::exchange(watched_, scene.pictures) != scene.pictures) {
    FileStamps stamps;
    for (const std::string& path : used_pictures(scene))
      stamps[path] = stamps_.try_emplace(path, stamp_of(path)).first->second;
    watch_.watch(std::move(stamps));
  }
  if (!reader_.busy() && watch_.take_change()) {
    std::vector<std::string> saved;
    for (const auto& [path, stamp] : watch_.known()) {
      if (std::exchange(stamps_[path], stamp) != stamp) saved.push_back(path);
    }
    reader_.request([saved](Progress& /*progress*/) {
      scene::Pictures pictures;
      for (const std::string& path : saved) pictures.by_path[path] = project::read_picture(path);
      return pictures;
    });
  }
  return reader_.poll().value_or(scene::Pictures());
}

}  // namespace lucida::viewer
