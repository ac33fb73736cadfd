// Runs assimp on a file in memory, and collects what it finds.
#pragma once

#include "app/scene/imported/import.h"

namespace lucida::imported {

/// `format` is the extension that picks assimp's parser. The meshes are posed, but not yet welded or
/// smoothed.
Import import_file(std::span<const u8> file, const std::string& format, Loading& loading);

}  // namespace lucida::imported
