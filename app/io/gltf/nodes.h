// The trees that a glTF file's nodes form, and which of them its scene shows.
#pragma once

#include "app/io/gltf/document.h"

namespace lucida::io::gltf {

struct NodeUse {
  u32 parent = kNone;
  /// Its mesh, light and camera are in the scene.
  bool shown = false;
  /// It is shown, or is a joint of a shown node's skin, or has either under it.
  bool needed = false;
};

/// One for each node. The default scene is shown, or in a file without scenes every node. Throws unless the
/// nodes form trees.
std::vector<NodeUse> survey_nodes(const Document& document);

}  // namespace lucida::io::gltf
