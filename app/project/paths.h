// The paths in a document, as they are written in a project and as the program opens them.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "app/project/document.h"

namespace lucida {

/// Calls `change` on the model's path and on each of the user's parameters that names a file.
void change_paths(Document& document, const std::function<std::string(const std::string&)>& change);

/// With its folders' links followed. A link to the file itself stays, since a model's textures are beside
/// that.
std::filesystem::path full_path(const std::filesystem::path& path);
/// Never one that could be taken for anything but a path, as "sky" would be.
std::string relative_path(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace lucida
