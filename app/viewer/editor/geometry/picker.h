// Finds what a single ray meets. Each mesh's box, nearest first, leaves few enough triangles to try them all.
#pragma once

#include <optional>
#include <vector>

#include "app/scene/scene.h"
#include "app/viewer/editor/geometry/projection.h"
#include "kernels/texture/texture.h"

namespace lucida::edit {

struct Pick {
  double distance = 0;
  /// One of these is kNone.
  u32 instance = kNone;
  u32 sphere = kNone;
};

/// Refers to the scene, which must outlive it.
class Picker {
 public:
  enum class Faces {
    /// Those that the camera sees.
    kVisible,
    /// Culled back faces too, which block light.
    kAll
  };

  explicit Picker(const Scene& scene);

  /// Passes through what is hidden or cut out, and through the spheres that edits have added as lights.
  std::optional<Pick> cast(const Arrangement& arrangement, const Line& ray,
                           Faces faces = Faces::kVisible) const;

 private:
  bool is_cut_out(const Mesh& mesh, const Material& material, uvec3 triangle, vec3 weights) const;
  /// The distance to the nearest triangle before `limit`, or `limit`. The ray is in the mesh's coordinates.
  double trace(const Mesh& mesh, const Material& material, bool cull, const Line& ray, double limit) const;

  const Scene* scene_;
  std::vector<Bounds> mesh_bounds_;
  std::vector<TextureView> textures_;
};

}  // namespace lucida::edit
