// Reads a glTF file's animations as channels of its nodes.
#pragma once

#include <map>

#include "app/io/gltf/document.h"

namespace lucida::io::gltf {

/// By the index of their node in the file. A node has at most one channel for each property in each clip.
using Channels = std::map<u32, std::vector<scene::Channel>>;

/// Also lists the clips in the asset's model. A broken one is a warning, and has no channels.
Channels read_animations(const Document& document, Asset& asset);

}  // namespace lucida::io::gltf
