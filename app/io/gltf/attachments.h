// Reads a glTF node's camera and its KHR_lights_punctual light.
#pragma once

#include "app/io/gltf/animations.h"

namespace lucida::io::gltf {

/// Attaches them to the asset's node `owner`. A light that is not shown, or never gives any, is left out.
void add_attachments(const Document& document, const Json& node, bool shown, u32 owner,
                     Animations& animations, Asset& asset);

}  // namespace lucida::io::gltf
