// Reads glTF 2.0 files, as text or GLB.
#pragma once

#include "app/image/file_bytes.h"
#include "app/scene/load.h"

namespace lucida::gltf {

/// Relative URIs start at `folder`. Errors give the place in the file, but not the file's name.
Scene read(Bytes file, const std::filesystem::path& folder, const LoadOptions& options);

}  // namespace lucida::gltf
