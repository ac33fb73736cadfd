// Gets back the digits that assimp's floats drop from a survey's coordinates. A second import, of the file's
// numbers modulo a small power of two, gives the low digits, and the first gives the high ones.
#pragma once

#include <map>

#include "app/io/reading/asset.h"

struct aiNode;
struct aiScene;

namespace lucida::io::assimp {

struct Precision {
  /// Those that are missing are as assimp has them.
  std::map<const aiNode*, glm::dmat4x3> transforms;
  /// By mesh, as Asset::Primitive::offset.
  std::vector<glm::dvec3> offsets;
};

/// What with_remainders() is to take; 0 for a scene that floats suit.
double remainder_modulus(const aiScene& scene);

/// Recentres the vertices of `scene` in place. Neither import has been triangulated yet.
Precision restore_precision(const aiScene& scene, const aiScene& remainders, double modulus);

}  // namespace lucida::io::assimp
