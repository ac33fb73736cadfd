// The trees that a glTF file's nodes form, and which of them its scene shows.
#pragma once

#include "app/io/gltf/animations.h"

namespace lucida::io::gltf {

struct NodeUse {
  u32 parent = kNone;
  /// Its camera is in the scene, which KHR_node_visibility has no say in.
  bool in_scene = false;
  /// So are its mesh and light. An animation may hide them, even at rest.
  bool shown = false;
  /// It is shown, has a camera in the scene, is a joint of a shown node's skin, or has any of those under it.
  bool needed = false;
};

/// One for each node. The default scene is shown, or in a file without scenes every node. Throws unless the
/// nodes form trees.
std::vector<NodeUse> survey_nodes(const Document& document, const Animations& animations);

}  // namespace lucida::io::gltf
