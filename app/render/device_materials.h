// A scene's materials and textures on a Device.
#pragma once

#include <unordered_map>

#include "app/scene/scene.h"
#include "kernels/integrator/render_view.h"
#include "kernels/texture/texture_set.h"

namespace lucida {

class DeviceMaterials {
 public:
  struct Changes {
    /// Some material in use has begun or ceased to emit, or needs other kFaceFlags.
    bool kinds = false;
    /// Some emitter's colour or sides differ.
    bool emission = false;
    /// A texture has been replaced.
    bool textures = false;
  };

  explicit DeviceMaterials(const Device& device) : device_(device), textures_(device) {}

  Changes sync(const Scene& earlier, const Scene& scene);

  /// Its place in the device's array.
  u32 index_of(Id<NamedMaterial> id) const { return indices_[id.index]; }
  /// Sets a material that belongs to a node and not to the scene, and returns its place.
  u32 set_own(Id<Node> node, const Material& material);
  const Material& operator[](u32 index) const { return materials_.host[index]; }

  /// Uploads what has changed, and points `view` to the materials, the textures and the albedo tables.
  void upload(RenderScene& view);
  const TextureView* host_textures() const { return textures_.host_view(); }

 private:
  bool sync_textures(const Scene& earlier, const Scene& scene);
  void set(u32& index, const Material& material);

  Device device_;
  TextureSet textures_;
  Mirrored<Material> materials_;
  /// By the scene's material, and by node.
  std::vector<u32> indices_;
  std::unordered_map<u32, u32> own_indices_;
  int layered_ = 0;
  bool needs_tables_ = false;
  Buffer<FacetAlbedo> tables_;
  AlbedoTables tables_view_{};
};

inline bool emits(const Material& material) {
  return max_component(material.emission) > 0 && !material.unlit;
}

}  // namespace lucida
