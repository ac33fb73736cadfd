// What FBX and COLLADA hold beyond meshes: materials, a hierarchy of nodes, animations and skins.
#pragma once

#include "app/scene/imported/classic_material.h"

struct aiAnimation;
struct aiMaterial;
struct aiMesh;
struct aiNode;
struct aiScene;

namespace lucida::imported {

ClassicMaterial material_from(const aiScene& source, const aiMaterial& material,
                              const std::filesystem::path& folder);

struct PosedNode {
  const aiNode* node = nullptr;
  glm::dmat4 world{1};
};

/// Every node, parents first. `animation` may be null.
std::vector<PosedNode> pose_nodes(const aiScene& source, const aiAnimation* animation, double seconds);

/// One matrix a vertex, from the mesh to world space. `unskinned` places the vertices that no bone moves.
std::vector<glm::mat4> skin_matrices(const aiMesh& mesh, const std::vector<PosedNode>& nodes,
                                     const glm::mat4& unskinned);

}  // namespace lucida::imported
