#include "app/project/picture_files.h"

#include <filesystem>

#include "app/io/image/image_io.h"
#include "kernels/core/error.h"

namespace lucida::project {

const std::vector<std::string>& picture_extensions() {
  static const std::vector<std::string> extensions = {".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp"};
  return extensions;
}

scene::PictureFile read_picture(const std::string& path) {
  try {
    return {std::make_shared<const Image8>(io::read_image(path))};
  } catch (const Error& error) {
    return {.problem = error.what()};
  }
}

void read_new_pictures(scene::Scene& scene) {
  for (const std::string& path : used_pictures(scene)) {
    if (!scene.pictures || !scene.pictures->by_path.contains(path))
      set_picture(scene, path, read_picture(path));
  }
}

std::vector<std::string> picture_warnings(const scene::Scene& scene) {
  std::vector<std::string> warnings;
  for (const std::string& path : used_pictures(scene)) {
    std::error_code unknown;
    if (const std::string problem = picture_problem(scene, path);
        !problem.empty() && std::filesystem::exists(path, unknown))
      warnings.push_back("picture left out: " + problem);
  }
  return warnings;
}

}  // namespace lucida::project
