// Reads the nodes of FBX and COLLADA files, with their animations and skins.
#pragma once

#include <map>

#include "app/io/reading/loading.h"

struct aiAnimation;
struct aiMesh;
struct aiNode;
struct aiScene;

namespace lucida::io::assimp {

class Rig {
 public:
  /// Fills the asset's nodes, level by level, and its clips and animations. A broken clip is a warning.
  Rig(const aiScene& source, Loading& loading, Asset& asset);

  /// In the asset's order.
  const std::vector<const aiNode*>& nodes() const { return nodes_; }

  /// Fills the mesh's influences, and returns its skin's index. `node` places the vertices that no bone
  /// moves.
  u32 add_skin(const aiMesh& source, u32 node, kernels::Mesh& mesh);

 private:
  void add_nodes(const aiNode& root);
  void add_clip(const aiAnimation& source);

  Loading& loading_;
  Asset& asset_;
  std::vector<const aiNode*> nodes_;
  /// Channels and bones name their nodes, and COLLADA's instanced nodes share a name.
  std::map<std::string_view, std::vector<u32>> by_name_;
};

}  // namespace lucida::io::assimp
