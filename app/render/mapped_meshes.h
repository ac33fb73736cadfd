// Copies of meshes with the UVs and tangents that placed textures need. Instances share them.
#pragma once

#include <map>
#include <optional>

#include "app/render/box_projection.h"
#include "app/render/placed_textures.h"

namespace lucida::render {

/// A copy lasts for as long as its caller holds it.
class MappedMeshes {
 public:
  using Shared = std::shared_ptr<const kernels::Mesh>;

  /// `mesh` is in the node's coordinates. It is returned if it has what it needs.
  Shared of(const scene::Scene& scene, Id<scene::Node> node, const Shared& mesh, const MeshMapping& mapping);
  /// surface_mesh(), with one mesh for all spheres of a size.
  Shared surface(const scene::Scene& scene, Id<scene::Node> node);
  void forget_unused();

 private:
  struct Copy {
    /// None if it only gained tangents.
    std::optional<BoxProjection> box;
    std::weak_ptr<const kernels::Mesh> mesh;
  };

  std::map<Shared, std::vector<Copy>> copies_;
  std::map<float, std::weak_ptr<const kernels::Mesh>> spheres_;
};

}  // namespace lucida::render
