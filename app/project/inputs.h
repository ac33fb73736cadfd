// What a document is rendered from: its loaded scene, and the files behind it.
#pragma once

#include <filesystem>

#include "app/project/document.h"

namespace lucida {

/// Null if the document's demo uses no scene.
std::shared_ptr<const Scene> load_document_scene(const Document& document, Progress* progress = nullptr);

/// The scene's warnings, and those about edits that do not fit it.
std::vector<std::string> scene_warnings(const Document& document, const Scene& scene);

/// With the camera and light that the scene sets. The document has a size.
Params scene_params(const Document& document, const Scene& scene);

/// The model, the files that parameters name and, if it is loaded, every file of the scene.
std::vector<std::filesystem::path> input_files(Document document, const Scene* scene);

}  // namespace lucida
