// A scene's materials and textures on a Device.
#pragma once

#include <unordered_map>

#include "app/render/placed_textures.h"
#include "app/render/solids.h"
#include "app/scene/scene.h"
#include "kernels/integrator/render_view.h"
#include "kernels/texture/texture_set.h"

namespace lucida::render {

class DeviceMaterials {
 public:
  struct Changes {
    /// Some material in use has begun or ceased to emit or to cast caustics, needs other kFaceFlags or
    /// another MeshMapping, or is another kind of solid.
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
  /// The same for a label's: see PlacedTextures.
  u32 set_label(Id<scene::Node> node, const scene::Label& label,
                const std::shared_ptr<const TextureImage>& picture, float lift);
  const MeshMapping& mapping(Id<scene::NamedMaterial> id) const;
  const kernels::Material& operator[](u32 index) const { return materials_.host[index]; }

  /// Uploads what has changed, and points `view` to the materials, the textures and the albedo tables.
  void upload(kernels::RenderScene& view);
  const kernels::TextureView* host_textures() const { return textures_.host_view(); }

 private:
  /// Of the material at one place.
  struct Placed {
    MeshMapping mapping;
    std::vector<PlacedTexture> textures;
    /// By slot: places in `textures_`, which are kept for the next.
    std::map<kernels::Map, u32> places;
  };

  void sync_material(const scene::Scene& scene, Id<scene::NamedMaterial> id, Changes& changes);
  /// Returns whether its glow texture is another.
  bool set_textured(u32& index, TexturedMaterial textured);
  bool sync_textures(const scene::Scene& earlier, const scene::Scene& scene);
  void set(u32& index, const kernels::Material& material);
  u8 shading_key_of(const kernels::Material& material) const;

  Device device_;
  kernels::TextureSet textures_;
  /// By the scene's texture: its place in `textures_`.
  std::vector<u32> texture_places_;
  u32 texture_count_ = 0;
  PlacedTextures placer_;
  std::unordered_map<u32, Placed> placed_;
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
