// The paths in a document, as they are written in a project and as the program opens them.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "app/project/document.h"

namespace lucida::project {

struct ModelEntry;
struct Overrides;

using PathChange = std::function<std::string(const std::string&)>;

/// Calls `change` on each of the user's values that names a file.
void change_paths(Params& params, const PathChange& change);
void change_paths(std::vector<ModelEntry>& models, const PathChange& change);
/// On the pictures of materials and labels.
void change_picture_paths(Overrides& overrides, const PathChange& change);
/// On those values, the opened model's path, and the paths of the added models and pictures that are not yet
/// read.
void change_paths(Document& document, const PathChange& change);

/// With its folders' links followed. A link to the file itself stays, since a model's textures are beside
/// that.
std::filesystem::path full_path(const std::filesystem::path& path);
/// Never one that could be taken for anything but a path, as "sky" would be.
std::string relative_path(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace lucida::project
