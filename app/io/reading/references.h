// Finds the files that a model names, which were often saved on another machine and operating system.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/io/reading/file_tree.h"

namespace lucida::io {

/// The paths that a reference may mean, relative to the folder of the file that has it, the likeliest first.
/// There are none for a URL.
std::vector<std::filesystem::path> reference_candidates(const std::string& reference);
/// The file or folder at `relative`, in any letter case and normal form.
std::optional<std::filesystem::path> find_in_any_case(const std::filesystem::path& folder,
                                                      const std::filesystem::path& relative,
                                                      const FileTree& tree);

/// The regular local file that `reference` names, relative to `folder`. Backslashes, percent escapes, another
/// letter case or normal form, and Windows-1252 are accepted. Failing that, it looks for the file's name
/// alone in `folder` and in a "textures" folder inside or beside it. A URL names nothing.
std::optional<std::filesystem::path> find_reference(const std::filesystem::path& folder,
                                                    const std::string& reference,
                                                    const FileTree& tree = disk());

/// As find_reference, but throws an Error that quotes the reference.
std::filesystem::path require_reference(const std::filesystem::path& folder, const std::string& reference,
                                        const FileTree& tree = disk());

}  // namespace lucida::io
