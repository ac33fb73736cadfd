// Reads a glTF node's camera and its KHR_lights_punctual light.
#pragma once

#include "app/io/gltf/document.h"

namespace lucida::io::gltf {

/// Attaches them to the asset's node `owner`. A light that gives none is left out.
void add_attachments(const Document& document, const Json& node, u32 owner, Asset& asset);

}  // namespace lucida::io::gltf
