// The files of an export that takes a project's views one after another.
#pragma once

#include <filesystem>

#include "app/project/views.h"

namespace lucida::batch {

/// In an output's name, it stands for the view's.
constexpr std::string_view kViewPlaceholder = "{view}";

bool names_view(const std::filesystem::path& pattern);

/// By view: its name as a part of a file's. What a file system or a shell's `*` would trip over becomes "_",
/// and names that are then alike in any letter case are numbered.
std::vector<std::string> view_file_names(std::span<const project::NamedView> views);

/// Call after frame_path(), so that a # in the name stays.
std::filesystem::path view_path(const std::filesystem::path& pattern, std::string_view file_name);

}  // namespace lucida::batch
