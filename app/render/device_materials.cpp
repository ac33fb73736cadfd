#include "app/render/device_materials.h"

#include "kernels/geometry/face_filter.h"
#include "kernels/integrator/shading_key.h"

namespace lucida::render {
namespace {

kernels::Material embedded(kernels::Material material, Embedding embedding) {
  material.nesting = embedding.nesting;
  material.solid &= !embedding.sheet;
  return material;
}

auto kind_of(const kernels::Material& m) {
  return std::tuple(emits(m), m.has_map(kernels::kEmissionMap), face_flags(m), casts_caustics(m),
                    is_solid(m)
                        ? std::tuple(m.ior, m.medium.is_vacuum(), m.roughness < kernels::kClearRoughness)
                        : std::tuple(0.0F, false, false));
}

}  // namespace

bool DeviceMaterials::sync_textures(const scene::Scene& earlier, const scene::Scene& scene) {
  bool replaced = false;
  const auto upload = [&](Id<kernels::Texture> id, const kernels::Texture* texture) {
    textures_.set(id.index, texture == nullptr ? kernels::Texture{} : *texture,
                  texture == nullptr ? nullptr : scene.images.share({texture->image}));
    replaced |= earlier.textures.find(id) != nullptr;
  };
  scene.textures.for_each_change(earlier.textures,
                                 [&](Id<kernels::Texture> id, const kernels::Texture* /*was*/,
                                     const kernels::Texture* now) { upload(id, now); });
  if (scene.images == earlier.images) return replaced;
  scene.textures.for_each([&](Id<kernels::Texture> id, const kernels::Texture& texture) {
    const Id<Image8> image{texture.image};
    if (earlier.textures.find(id) == &texture && scene.images.find(image) != earlier.images.find(image))
      upload(id, &texture);
  });
  return replaced;
}

DeviceMaterials::Changes DeviceMaterials::sync(const scene::Scene& earlier, const scene::Scene& scene) {
  Changes changes{.textures = sync_textures(earlier, scene)};
  if (indices_.size() < scene.materials.end_index()) indices_.resize(scene.materials.end_index(), kNone);
  scene.materials.for_each_change(earlier.materials, [&](Id<scene::NamedMaterial> id,
                                                         const scene::NamedMaterial* was,
                                                         const scene::NamedMaterial* now) {
    u32& index = indices_[id.index];
    set(index, now == nullptr ? kernels::Material{} : now->material);
    for (auto copy = copies_.lower_bound({index, {}}); copy != copies_.end() && copy->first.first == index;
         ++copy)
      set(copy->second, embedded(materials_.host[index], copy->first.second));
    if (was == nullptr || now == nullptr) return;
    const kernels::Material& a = was->material;
    const kernels::Material& b = now->material;
    changes.kinds |= kind_of(a) != kind_of(b);
    changes.emission |= emits(b) && (a.emission != b.emission || a.double_sided != b.double_sided ||
                                     a.has_map(kernels::kEmissionMap) != b.has_map(kernels::kEmissionMap) ||
                                     a.maps[kernels::kEmissionMap] != b.maps[kernels::kEmissionMap]);
  });
  return changes;
}

u32 DeviceMaterials::index_of(Id<scene::NamedMaterial> id, Embedding embedding) {
  const u32 original = index_of(id);
  if (embedding == Embedding{}) return original;
  u32& index = copies_.try_emplace({original, embedding}, kNone).first->second;
  if (index == kNone) set(index, embedded(materials_.host[original], embedding));
  return index;
}

u32 DeviceMaterials::set_own(Id<scene::Node> node, const kernels::Material& material) {
  u32& index = own_indices_.try_emplace(node.index, kNone).first->second;
  set(index, material);
  return index;
}

void DeviceMaterials::set(u32& index, const kernels::Material& material) {
  if (index == kNone) {
    index = static_cast<u32>(materials_.host.size());
  } else if (needs_all_features(materials_.host[index])) {
    --layered_;
  }
  if (needs_all_features(material)) ++layered_;
  needs_tables_ |= needs_tables(material);
  materials_.set(index, material);
  keys_.set(index, material_key(material));
}

void DeviceMaterials::upload(kernels::RenderScene& view) {
  view.scene.materials = materials_.update(device_).data;
  view.material_keys = keys_.update(device_).data;
  view.scene.textures = textures_.view();
  view.layered = layered_ > 0;
  if (needs_tables_ && tables_view_.entries == nullptr)
    tables_view_ = {mirror(device_, kernels::albedo_table_entries(), tables_).data};
  view.scene.tables = tables_view_;
}

}  // namespace lucida::render
