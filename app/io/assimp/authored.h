// What FBX and COLLADA hold beyond meshes: materials, a hierarchy of nodes, animations and skins.
#pragma once

#include "app/io/phong/material.h"

struct aiAnimation;
struct aiMaterial;
struct aiMesh;
struct aiNode;
struct aiScene;

namespace lucida::assimp {

/// The maps' folders are left empty.
PhongMaterial material_from(const aiScene& source, const aiMaterial& material);

double duration_seconds(const aiAnimation& animation);

struct PosedNode {
  const aiNode* node = nullptr;
  glm::dmat4 world{1};
  u32 depth = 0;
};

/// Every node, level by level. `animation` may be null.
std::vector<PosedNode> pose_nodes(const aiScene& source, const aiAnimation* animation, double seconds);

/// One matrix a vertex, from the mesh to world space. `unskinned` places the vertices that no bone moves.
std::vector<glm::mat4> skin_matrices(const aiMesh& mesh, const std::vector<PosedNode>& nodes,
                                     const glm::mat4& unskinned);

}  // namespace lucida::assimp
