// Maps a glTF material and its KHR_materials extensions onto Material.
#pragma once

#include "app/io/gltf/primitives.h"
#include "app/io/reading/image_queue.h"

namespace lucida::io::gltf {

/// Appends the material and its textures to the asset; an absent `source` is glTF's default material.
/// Returns the UV sets that its meshes must carry. An `animated` one keeps the maps whose factors are 0.
UvSets add_material(const Document& document, const Json& source, bool animated, ImageQueue& images,
                    Asset& asset);

}  // namespace lucida::io::gltf
