// Finds the files that a model names, which were often saved on another machine and operating system.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace lucida::io {

/// The regular local file that `reference` names, relative to `folder`. Backslashes, percent escapes and
/// another letter case are accepted. Failing that, it looks for the file's name alone in `folder` and in a
/// "textures" folder inside or beside it. A URL names nothing.
std::optional<std::filesystem::path> find_reference(const std::filesystem::path& folder,
                                                    const std::string& reference);

/// As find_reference, but throws an Error that quotes the reference.
std::filesystem::path require_reference(const std::filesystem::path& folder, const std::string& reference);

}  // namespace lucida::io
