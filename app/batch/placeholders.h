// The words in an output's name that stand for a view or a model.
#pragma once

#include <filesystem>

#include "app/project/views.h"

namespace lucida::batch {

constexpr std::string_view kViewPlaceholder = "{view}";
/// The stem of the model's file, or a built-in scene's name.
constexpr std::string_view kNamePlaceholder = "{name}";
/// The same after the folders that it was given with, so "a/b/c.glb" gives "a/b/c". It never leads upwards.
constexpr std::string_view kPathPlaceholder = "{path}";

bool names_view(const std::filesystem::path& pattern);
bool names_model(const std::filesystem::path& pattern);

/// By view: its name as a part of a file's. What a file system or a shell's `*` would trip over becomes "_",
/// and names that are then alike in any letter case are numbered.
std::vector<std::string> view_file_names(std::span<const project::NamedView> views);

/// `view` is one of view_file_names(). With no `model`, its placeholders stay. So does whatever the two names
/// hold: call this after frame_path().
std::filesystem::path fill_placeholders(const std::filesystem::path& pattern, std::string_view view,
                                        const std::string& model);

/// The pattern's folders before the first that has a placeholder.
std::filesystem::path fixed_folder(const std::filesystem::path& pattern);

}  // namespace lucida::batch
