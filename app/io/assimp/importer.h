// Runs assimp on a file in memory, and collects what it finds.
#pragma once

#include "app/io/assimp/import.h"

namespace lucida::io::assimp {

/// `format` is the extension that picks assimp's parser. The meshes are not yet welded or smoothed.
Import import_file(std::span<const u8> file, const std::string& format, Loading& loading);
/// The same in an import process (import_process.h), with limits on its memory and time.
Import import_in_child(std::span<const u8> file, const std::string& format, const Loading& loading);

}  // namespace lucida::io::assimp
