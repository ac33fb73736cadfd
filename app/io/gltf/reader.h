// Reads glTF 2.0 files, as text or GLB.
#pragma once

#include "app/io/reading/loading.h"

namespace lucida::io::gltf {

/// Errors give the place in the file, but not the file's name.
Asset read(Bytes file, Loading& loading);

}  // namespace lucida::io::gltf
