// Turns a scene's labels into decals, and keeps each until its label moves on its surface.
#pragma once

#include <optional>

#include "app/render/decal.h"
#include "app/render/device_materials.h"
#include "app/render/mapped_meshes.h"

namespace lucida::render {

class DeviceLabels {
 public:
  struct Object {
    /// In the coordinates of the label's parent.
    std::shared_ptr<const kernels::Mesh> mesh;
    u32 material = 0;
  };

  /// Adds every label to the nodes that have `changed`, since each depends on its parent and its siblings.
  void update(const scene::PosedScene& posed, std::vector<Id<scene::Node>>& changed,
              DeviceMaterials& materials);
  /// Nothing if it has no picture, or covers nothing. `swelling` is that of its parent: see Solids.
  std::optional<Object> object(const scene::PosedScene& posed, Id<scene::Node> id, float swelling,
                               MappedMeshes& meshes, DeviceMaterials& materials);

 private:
  struct Made {
    Decal decal;
    std::shared_ptr<const kernels::Mesh> mesh;
    /// Of the surface, in its own coordinates.
    Bounds bounds;
  };

  std::map<Id<scene::Node>, Made> labels_;
};

}  // namespace lucida::render
