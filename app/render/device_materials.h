// A scene's materials and textures on a Device.
#pragma once

#include <unordered_map>

#include "app/render/solids.h"
#include "app/scene/scene.h"
#include "kernels/integrator/render_view.h"
#include "kernels/texture/texture_set.h"

namespace lucida::render {

class DeviceMaterials {
 public:
  struct Changes {
    /// Some material in use has begun or ceased to emit or to cast caustics, needs other kFaceFlags, or is
    /// another kind of solid.
    bool kinds = false;
    /// Some emitter's colour or sides differ.
    bool emission = false;
    /// A texture has been replaced.
    bool textures = false;
  };

  explicit DeviceMaterials(const Device& device) : device_(device), textures_(device) {}

  Changes sync(const scene::Scene& earlier, const scene::Scene& scene);

  /// Its place in the device's array.
  u32 index_of(Id<scene::NamedMaterial> id) const { return indices_[id.index]; }
  /// The place of a copy that follows it, for objects that are embedded in this way.
  u32 index_of(Id<scene::NamedMaterial> id, Embedding embedding);
  /// Sets a material that belongs to a node and not to the scene, and returns its place.
  u32 set_own(Id<scene::Node> node, const kernels::Material& material);
  const kernels::Material& operator[](u32 index) const { return materials_.host[index]; }

  /// Uploads what has changed, and points `view` to the materials, the textures and the albedo tables.
  void upload(kernels::RenderScene& view);
  const kernels::TextureView* host_textures() const { return textures_.host_view(); }

 private:
  bool sync_textures(const scene::Scene& earlier, const scene::Scene& scene);
  void set(u32& index, const kernels::Material& material);

  Device device_;
  kernels::TextureSet textures_;
  Mirrored<kernels::Material> materials_;
  Mirrored<u8> keys_;
  /// By the scene's material, and by node.
  std::vector<u32> indices_;
  std::unordered_map<u32, u32> own_indices_;
  /// By the place of the original.
  std::map<std::pair<u32, Embedding>, u32> copies_;
  int layered_ = 0;
  bool needs_tables_ = false;
  Buffer<kernels::FacetAlbedo> tables_;
  kernels::AlbedoTables tables_view_{};
};

inline bool emits(const kernels::Material& material) {
  return max_component(material.emission) > 0 && !material.unlit;
}

}  // namespace lucida::render
