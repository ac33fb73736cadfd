#include "app/io/assimp/precision.h"

#include <algorithm>
#include <span>

#include <assimp/scene.h>
#include <glm/gtc/type_ptr.hpp>

#include "app/base/param_spec.h"
#include "app/io/prepare/recentre.h"
#include "app/scene/origin.h"

namespace lucida::io::assimp {
namespace {

glm::dmat4 transform_of(const aiNode& node) { return transpose(glm::make_mat4(&node.mTransformation.a1)); }
glm::dvec3 vertex_of(const aiMesh& mesh, std::size_t i) {
  return {mesh.mVertices[i].x, mesh.mVertices[i].y, mesh.mVertices[i].z};
}

struct PlacedNode {
  const aiNode* node = nullptr;
  glm::dmat4 world;
};

/// Parents come first.
std::vector<PlacedNode> placed_nodes(const aiScene& scene) {
  std::vector<PlacedNode> nodes{{scene.mRootNode, transform_of(*scene.mRootNode)}};
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const aiNode* child : std::span(nodes[i].node->mChildren, nodes[i].node->mNumChildren))
      nodes.push_back({child, nodes[i].world * transform_of(*child)});
  }
  return nodes;
}

/// A number that assimp worked out from several of the file's does not fit its remainder, and stays as it is.
glm::dvec3 joined(glm::dvec3 rounded, glm::dvec3 remainder, double modulus) {
  constexpr double kRoundingError = 4e-7;
  const glm::dvec3 whole = remainder + modulus * round((rounded - remainder) / modulus);
  return mix(rounded, whole, lessThanEqual(abs(whole - rounded), kRoundingError * abs(rounded)));
}

/// At 5,000 km, the rounding in a unit's scale or in a quarter turn would move a model by a quarter metre.
glm::dvec3 as_written(glm::dvec3 axis) {
  const glm::dvec3 whole = round(axis) + 0.0;
  return mix(shortest_decimal(vec3(axis)), whole,
             lessThan(abs(axis - whole), glm::dvec3(3e-7 * length(axis))));
}

}  // namespace

double remainder_modulus(const aiScene& scene) {
  constexpr std::size_t kVerticesPerMesh = 1024;
  const std::vector<PlacedNode> nodes = placed_nodes(scene);
  std::vector<std::pair<const aiMesh*, const glm::dmat4*>> instances;
  double largest = 0;
  for (const auto& [node, world] : nodes) {
    largest = std::max(largest, length(transform_of(*node)[3]));
    for (const unsigned index : std::span(node->mMeshes, node->mNumMeshes)) {
      if (index < scene.mNumMeshes && scene.mMeshes[index]->HasPositions())
        instances.emplace_back(scene.mMeshes[index], &world);
    }
  }
  const Extent extent = typical_extent(instances.size() * kVerticesPerMesh, [&](std::size_t i) {
    const auto [mesh, world] = instances[i / kVerticesPerMesh];
    const glm::dvec3 vertex = vertex_of(*mesh, i % kVerticesPerMesh * mesh->mNumVertices / kVerticesPerMesh);
    largest = std::max(largest, length(vertex));
    return *world * glm::dvec4(vertex, 1);
  });
  // A small model may have been rounded to one point.
  const double radius = std::max(extent.radius, 1e-7 * length(extent.centre));
  if (scene::round_offset(extent.centre, radius) == glm::dvec3(0) || !std::isnormal(largest)) return 0;
  // 64 of the largest float's steps.
  return std::ldexp(1.0, std::ilogb(largest) - 17);
}

Precision restore_precision(const aiScene& scene, const aiScene& remainders, double modulus) {
  Precision precision{.offsets = std::vector(scene.mNumMeshes, glm::dvec3(0))};
  const std::vector<PlacedNode> nodes = placed_nodes(scene);
  const std::vector<PlacedNode> twins = placed_nodes(remainders);
  for (std::size_t i = 0; i < nodes.size() && nodes.size() == twins.size(); ++i) {
    const glm::dmat4 own = transform_of(*nodes[i].node);
    precision.transforms[nodes[i].node] = {as_written(own[0]), as_written(own[1]), as_written(own[2]),
                                           joined(own[3], transform_of(*twins[i].node)[3], modulus)};
  }
  for (u32 index = 0; index < scene.mNumMeshes && scene.mNumMeshes == remainders.mNumMeshes; ++index) {
    const aiMesh& mesh = *scene.mMeshes[index];
    const aiMesh& twin = *remainders.mMeshes[index];
    if (mesh.HasBones() || !mesh.HasPositions() || !twin.HasPositions() ||
        twin.mNumVertices != mesh.mNumVertices)
      continue;
    const auto [positions, offset] = recentred(mesh.mNumVertices, [&](std::size_t i) {
      return joined(vertex_of(mesh, i), vertex_of(twin, i), modulus);
    });
    std::ranges::transform(positions, mesh.mVertices, [](vec3 p) { return aiVector3D(p.x, p.y, p.z); });
    precision.offsets[index] = offset;
  }
  return precision;
}

}  // namespace lucida::io::assimp
