// A scene at one time, made ready to render on a Device, and kept in step as either changes.
#pragma once

#include <utility>

#include "app/render/device_labels.h"
#include "app/render/device_lights.h"
#include "app/render/object_roles.h"
#include "app/scene/posed_scene.h"
#include "kernels/storage/device_geometry.h"

namespace lucida::render {

class DeviceScene {
 public:
  explicit DeviceScene(const Device& device) : geometry_(device), materials_(device), lights_(device) {}

  /// Takes any scene, and uploads, deforms and refits what differs from the last one. Views are no longer
  /// valid then. If it throws, this is of no further use. With Origin::kKeep, a new time keeps the
  /// accelerator, the materials, and how the solids nest.
  void sync(const scene::Scene& source, const scene::Time& time,
            kernels::Origin origin = kernels::Origin::kFollow);

  /// Multiplies the lights that came with a model, from the next sync() on.
  void scale_file_lights(float factor) { rescaled_ |= std::exchange(file_lights_, factor) != factor; }
  void unbake_moved_objects() { geometry_.unbake_moved_objects(); }

  // As of the last sync().
  const scene::PosedScene& posed() const { return posed_; }
  const kernels::RenderScene& view() const { return view_; }
  kernels::Accelerator& accelerator() const { return geometry_.layout().accelerator(); }
  /// They are the indices of nodes.
  kernels::ObjectIds ids() const { return geometry_.layout().ids(); }
  std::vector<Id<scene::Node>> panel_nodes() const { return lights_.panel_nodes(); }
  std::optional<kernels::StoredObject> stored(Id<scene::Node> id) const {
    return geometry_.layout().find(id.index);
  }

 private:
  void note_reshaped_meshes(const scene::Scene& scene);
  bool deforms(Id<scene::Node> id) const;
  void sync_node(Id<scene::Node> id);
  kernels::MeshObject mesh_object(Id<scene::Node> id, std::shared_ptr<const kernels::Mesh> mesh,
                                  u32 material) const;
  kernels::Object label_object(Id<scene::Node> id);
  void locate_objects();
  kernels::Object light_object(Id<scene::Node> id);

  /// As it was given. That of `posed_` has its materials as they are at the time.
  scene::Scene source_;
  scene::PosedScene posed_;
  kernels::DeviceGeometry geometry_;
  DeviceMaterials materials_;
  DeviceLights lights_;
  DeviceLabels labels_;
  MappedMeshes meshes_;
  Solids solids_;
  ObjectRoles roles_;
  std::vector<kernels::Vessel> vessels_;
  /// Those that a script has given new vertices. They count as deforming, so the next ones need only a refit.
  std::set<Id<kernels::Mesh>> reshaped_;
  kernels::RenderScene view_;
  float file_lights_ = 1;
  bool rescaled_ = false;
  bool synced_ = false;
};

}  // namespace lucida::render
