// What a scene's geometry is made of: placed meshes and spheres.
#pragma once

#include <array>
#include <memory>
#include <variant>

#include "kernels/geometry/geometry.h"
#include "kernels/mesh/mesh.h"

namespace lucida::kernels {

struct MeshObject {
  /// Objects with the same pointer share their triangles, unless they deform.
  std::shared_ptr<const Mesh> mesh;
  /// A mirroring one keeps the front faces in front.
  glm::mat4 transform{1};
  u32 material = 0;
  /// The kFaceFlags that its material needs.
  u32 face_flags = 0;
  /// Its vertices are never moved into world space.
  bool stays_instanced = false;
  /// Null if it is rigid.
  std::shared_ptr<const Deformation> deformation;
};

/// A sphere's tag is its material.
using Object = std::variant<std::monostate, MeshObject, Sphere>;

/// Where an object is in the arrays, as hits name it.
struct StoredObject {
  FaceRange faces;
  /// kNone if its faces are in world space.
  u32 instance = kNone;
  /// kNone for a mesh.
  u32 sphere = kNone;
};

/// How many objects need each of kFaceFlags.
class FlagCounts {
 public:
  void add(u32 flags, int step) {
    for (std::size_t i = 0; i < kFlags.size(); ++i) counts_[i] += (flags & kFlags[i]) != 0 ? step : 0;
  }
  u32 flags() const {
    u32 needed = 0;
    for (std::size_t i = 0; i < kFlags.size(); ++i) needed |= counts_[i] > 0 ? kFlags[i] : 0;
    return needed;
  }

 private:
  static constexpr std::array kFlags = {kCutoutFace, kCulledFace, kClearFace};

  std::array<int, kFlags.size()> counts_{};
};

inline Affine top_rows(const glm::dmat4& m) {
  const auto row = [&m](int i) { return vec4(m[0][i], m[1][i], m[2][i], m[3][i]); };
  return {{row(0), row(1), row(2)}};
}

}  // namespace lucida::kernels
