#include "app/viewer/session/picture_watch.h"

#include "app/project/picture_files.h"

namespace lucida::viewer {

scene::Pictures PictureWatch::poll(const scene::Scene& scene) {
  if (std::exchange(watched_, scene.pictures) != scene.pictures) {
    FileStamps stamps;
    pictures_by_file_.clear();
    for (const std::string& path : used_pictures(scene)) {
      for (const std::string& file : project::picture_parts(path)) {
        stamps[file] = stamps_.try_emplace(file, stamp_of(file)).first->second;
        pictures_by_file_[file].insert(path);
      }
    }
    watch_.watch(std::move(stamps));
  }
  if (!reader_.busy() && watch_.take_change()) {
    std::set<std::string> saved;
    for (const auto& [file, stamp] : watch_.known()) {
      if (std::exchange(stamps_[file], stamp) != stamp)
        saved.insert(pictures_by_file_[file].begin(), pictures_by_file_[file].end());
    }
    reader_.request([saved](Progress& /*progress*/) {
      scene::Pictures pictures;
      for (const std::string& path : saved) pictures.by_path[path] = project::try_picture(path);
      return pictures;
    });
  }
  return reader_.poll().value_or(scene::Pictures());
}

}  // namespace lucida::viewer
