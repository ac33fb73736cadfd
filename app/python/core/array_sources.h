// Meshes and pictures that came from a script's arrays: their names, and the files that keep them.
#pragma once

#include <filesystem>

#include "app/project/inputs.h"
#include "app/scene/pictures.h"

namespace lucida::python {

// Each is scene::kArrayPrefix, and then the name of the file that will hold it.
std::string array_name(const kernels::Mesh& mesh);
std::string array_name(const TextureImage& image);
std::string array_name(const ImageF& image);

/// The scene's models that no file holds.
project::ModelLibrary array_models(const scene::Scene& scene);

/// Saves a project, and its arrays as files in the folder NAME.assets beside it. Those are named after their
/// content, so no other project's are replaced.
void save_with_arrays(const std::filesystem::path& path, const project::Document& document);
/// Makes the meshes that were read from such files arrays again. The other models' paths become absolute.
void adopt_saved_meshes(scene::Scene& scene);

}  // namespace lucida::python
