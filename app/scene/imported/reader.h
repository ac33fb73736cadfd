// The formats that assimp parses. Each reader first checks and tidies what assimp would misread.
#pragma once

#include "app/image/file_bytes.h"
#include "app/scene/load.h"

namespace lucida::imported {

/// Errors give the cause, but not the file's name.
Scene read_obj(std::span<const u8> file, const std::filesystem::path& path, const LoadOptions& options);
Scene read_stl(std::span<const u8> file, const std::filesystem::path& path, const LoadOptions& options);
/// FBX and COLLADA.
Scene read_authored(std::span<const u8> file, const std::filesystem::path& path, const LoadOptions& options);

}  // namespace lucida::imported
