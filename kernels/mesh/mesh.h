// A triangle mesh in host memory, in its rest pose.
#pragma once

#include <vector>

#include <glm/mat4x4.hpp>

#include "kernels/core/vec.h"

namespace lucida::kernels {

struct JointWeight {
  u32 joint = 0;
  float weight = 0;

  bool operator==(const JointWeight&) const = default;
};

/// Offsets that are added to a mesh's attributes, times a weight. Each is empty or one per position.
struct MorphTarget {
  std::vector<vec3> positions;
  std::vector<vec3> normals;
  std::vector<vec3> tangents;
  std::vector<vec2> uvs[2];
  std::vector<vec4> colors;
};

/// Indexed triangles, counter-clockwise seen from the front. Every attribute is empty or one per position.
struct Mesh {
  std::vector<vec3> positions;
  std::vector<uvec3> triangles;
  /// Without normals the mesh is flat-shaded.
  std::vector<vec3> normals;
  /// The bitangent is cross(normal, tangent.xyz) * tangent.w. Normal maps and anisotropy need tangents.
  std::vector<vec4> tangents;
  std::vector<vec2> uvs[2];
  /// Linear RGBA; multiplies base colour and alpha.
  std::vector<vec4> colors;
  /// The same number for each position, one position after another. A position's weights sum to 1.
  std::vector<JointWeight> influences;
  std::vector<MorphTarget> targets;
};

/// What takes a mesh from its rest pose to another: the morph targets first, then the joints.
struct Deformation {
  /// By target. Those that are missing are 0.
  std::vector<float> morph_weights;
  /// From the rest pose to this one. Empty leaves the mesh unskinned.
  std::vector<glm::mat4> joints;

  bool operator==(const Deformation&) const = default;
};

/// The mesh's positions in that pose, worked out on the host.
std::vector<vec3> deformed_positions(const Mesh& mesh, const Deformation& deformation);

/// The unit vector along `v` at any magnitude, or zero if it has no direction.
vec3 unit_or_zero(const glm::dvec3& v);

}  // namespace lucida::kernels
