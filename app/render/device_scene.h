// A scene at one time, made ready to render on a Device, and kept in step as either changes.
#pragma once

#include "app/render/device_lights.h"
#include "app/scene/posed_scene.h"
#include "kernels/storage/device_geometry.h"

namespace lucida {

class DeviceScene {
 public:
  explicit DeviceScene(const Device& device) : geometry_(device), materials_(device), lights_(device) {}

  /// Takes any scene, and uploads, deforms and refits what differs from the last one. Views are no longer
  /// valid then. If it throws, this is of no further use.
  void sync(const Scene& scene, const Time& time);

  // As of the last sync().
  const PosedScene& posed() const { return posed_; }
  const RenderScene& view() const { return view_; }
  Accelerator& accelerator() const { return geometry_.layout().accelerator(); }
  /// They are the indices of nodes.
  ObjectIds ids() const { return geometry_.layout().ids(); }

 private:
  void sync_node(Id<Node> id);
  Object mesh_object(Id<Node> id, const MeshInstance& instance) const;
  Object light_object(Id<Node> id);

  PosedScene posed_;
  DeviceGeometry geometry_;
  DeviceMaterials materials_;
  DeviceLights lights_;
  RenderScene view_;
  bool synced_ = false;
};

}  // namespace lucida
