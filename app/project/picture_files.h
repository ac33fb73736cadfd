// Reads the pictures that a scene's materials and labels name.
#pragma once

#include "app/base/params.h"
#include "app/scene/pictures.h"

namespace lucida::project {

/// In lower case, with their dots.
const std::vector<std::string>& picture_extensions();

/// The files that a picture's path names: the tiles of a UDIM set, or else itself.
std::vector<std::string> picture_parts(const std::string& path);
/// A failure is in the result, but for OutOfMemory, which is thrown.
scene::PictureFile read_picture(const std::string& path);
/// For callers that show the problem, and go on with what they had.
scene::PictureFile try_picture(const std::string& path);
/// Those in use that the scene has not yet tried to read.
void read_new_pictures(scene::Scene& scene);
/// A line for each picture in use that is there, and has a problem. Opening a project reports the others.
std::vector<std::string> picture_warnings(const scene::Scene& scene, const Params& params);

}  // namespace lucida::project
