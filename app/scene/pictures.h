// The picture files that the user has put on materials and labels. Those name them by their paths.
#pragma once

#include <map>

#include "app/scene/scene.h"

namespace lucida::scene {

struct PictureFile {
  /// Null if it could not be read.
  std::shared_ptr<const TextureImage> image;
  /// Why it could not be read, or else what is wrong with it.
  std::string problem;
  /// In place of `image`, for an array that env.source or background.source names.
  std::shared_ptr<const ImageF> radiance;
  /// If the path names a UDIM set. `image` is then its first tile.
  std::vector<UdimTile> tiles;
};

/// Begins the name of a picture or a model that came from a script's arrays, and is in no file. The rest is a
/// digest of its content.
constexpr std::string_view kArrayPrefix = "array:";
inline bool is_array(std::string_view name) { return name.starts_with(kArrayPrefix); }

struct Pictures {
  /// Some may be in use no longer.
  std::map<std::string, PictureFile> by_path;
};

/// Null if there is none, or it could not be read.
std::shared_ptr<const TextureImage> find_picture(const Scene& scene, const std::string& path);
/// Likewise.
std::shared_ptr<const ImageF> find_radiance(const Scene& scene, const std::string& name);
/// Empty if it is sound.
std::string picture_problem(const Scene& scene, const std::string& path);
/// Adds or replaces one.
void set_picture(Scene& scene, const std::string& path, PictureFile file);

/// Once each: those of the materials, then those of the labels. It takes time in proportion to the edits.
std::vector<std::string> used_pictures(const Scene& scene);

}  // namespace lucida::scene
