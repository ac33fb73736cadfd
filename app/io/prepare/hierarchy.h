// Turns a file's nodes into the scene's, whose meshes sit only on leaves.
#pragma once

#include "app/io/reading/loading.h"

namespace lucida::io {

/// Fills the scene's nodes, skins and animations, taking them from the asset. The root gets id 0 and the
/// file's name. Primitives and attachments keep their order in the ids.
void build_hierarchy(Asset& asset, Loading& loading, scene::Scene& scene);

}  // namespace lucida::io
