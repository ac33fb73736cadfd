// A scene's emitters and analytic lights on a Device, with the tree that picks among them.
#pragma once

#include <map>

#include "app/render/device_materials.h"
#include "kernels/light/light_list.h"
#include "kernels/storage/geometry_layout.h"

namespace lucida::render {

class DeviceLights {
 public:
  explicit DeviceLights(Device device) : device_(std::move(device)) {}

  // A node has one of these at most. Each call makes the tree stale only if the node has or had one.
  /// The node's object emits with this material.
  void set_emitter(Id<scene::Node> node, u32 material, bool deforms);
  /// In the world's coordinates.
  void set_analytic(Id<scene::Node> node, const kernels::AnalyticLight& light);
  void erase(Id<scene::Node> node);

  /// An emitter's material has changed.
  void invalidate() { stale_ = true; }
  /// Faces or textures are numbered anew.
  void forget_colors();

  /// Builds the tree again if it is stale.
  const kernels::LightsView& update(kernels::GeometryLayout& layout, const DeviceMaterials& materials);
  /// In the order of the view's panels.
  std::vector<Id<scene::Node>> panel_nodes() const;
  bool has_punctual() const { return view_.local.size + view_.distant.size > view_.panels + view_.sun_discs; }

 private:
  struct Emissive {
    u32 material;
    bool deforms;
  };

  void list_emitters(const kernels::GeometryLayout& layout, const DeviceMaterials& materials,
                     kernels::LightSources& sources) const;

  Device device_;
  std::map<Id<scene::Node>, Emissive> emissive_;
  std::map<Id<scene::Node>, kernels::AnalyticLight> analytic_;
  bool stale_ = false;
  kernels::LightLister lister_;
  Mirrored<kernels::Emitter> emitters_;
  Mirrored<kernels::LightNode> nodes_;
  Mirrored<u32> trails_;
  Mirrored<kernels::AnalyticLight> local_;
  Mirrored<kernels::AnalyticLight> distant_;
  kernels::LightsView view_{};
};

}  // namespace lucida::render
