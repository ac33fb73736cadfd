// Reads the pictures that a scene's materials and labels name.
#pragma once

#include "app/scene/pictures.h"

namespace lucida::project {

/// In lower case, with their dots.
const std::vector<std::string>& picture_extensions();

/// A failure is in the result.
scene::PictureFile read_picture(const std::string& path);
/// Those in use that the scene has not yet tried to read.
void read_new_pictures(scene::Scene& scene);
/// A line for each picture in use that is there and could not be read. Opening a project reports the others.
std::vector<std::string> picture_warnings(const scene::Scene& scene);

}  // namespace lucida::project
