// Zero-filled damage in a glTF file's buffers.
#pragma once

#include "app/io/gltf/document.h"

namespace lucida::io::gltf {

/// Warns if what was read has zeros that no exporter writes.
void warn_of_zero_fill(const Document& document, Asset& asset);

}  // namespace lucida::io::gltf
