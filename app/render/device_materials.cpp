#include "app/render/device_materials.h"

#include <algorithm>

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
  if (texture_places_.size() < scene.textures.end_index())
    texture_places_.resize(scene.textures.end_index(), kNone);
  bool replaced = false;
  const auto upload = [&](Id<kernels::Texture> id, const kernels::Texture* texture) {
    u32& place = texture_places_[id.index];
    if (place == kNone) place = texture_count_++;
    textures_.set(place, texture == nullptr ? kernels::Texture{} : *texture,
                  texture == nullptr ? nullptr : scene.images.share({texture->image}));
    replaced |= earlier.textures.find(id) != nullptr;
  };
  scene.textures.for_each_change(earlier.textures,
                                 [&](Id<kernels::Texture> id, const kernels::Texture* /*was*/,
                                     const kernels::Texture* now) { upload(id, now); });
  if (scene.images == earlier.images) return replaced;
  scene.textures.for_each([&](Id<kernels::Texture> id, const kernels::Texture& texture) {
    const Id<TextureImage> image{texture.image};
    if (earlier.textures.find(id) == &texture && scene.images.find(image) != earlier.images.find(image))
      upload(id, &texture);
  });
  return replaced;
}

bool DeviceMaterials::set_textured(u32& index, TexturedMaterial textured) {
  if (index == kNone) set(index, {});
  bool glow_replaced = false;
  if (!textured.textures.empty() || placed_.contains(index)) {
    Placed& placed = placed_[index];
    for (const PlacedTexture& now : textured.textures) {
      const auto [place, is_new] = placed.places.try_emplace(now.slot, texture_count_);
      texture_count_ += is_new ? 1 : 0;
      textured.material.set_map(now.slot, place->second);
      const auto was = std::ranges::find(placed.textures, now.slot, &PlacedTexture::slot);
      if (was != placed.textures.end() && was->image == now.image &&
          was->lookup.uv_set == now.lookup.uv_set && was->lookup.transform == now.lookup.transform)
        continue;
      textures_.set(place->second, now.lookup, now.image);
      glow_replaced |= now.slot == kernels::kEmissionMap;
    }
    for (const PlacedTexture& was : placed.textures) {
      if (std::ranges::count(textured.textures, was.slot, &PlacedTexture::slot) == 0)
        textures_.set(placed.places[was.slot], {}, nullptr);
    }
    placed.mapping = textured.mapping;
    placed.textures = std::move(textured.textures);
  }
  set(index, textured.material);
  return glow_replaced;
}

void DeviceMaterials::sync_material(const scene::Scene& scene, Id<scene::NamedMaterial> id,
                                    Changes& changes) {
  const scene::NamedMaterial* named = scene.materials.find(id);
  TexturedMaterial textured = named == nullptr ? TexturedMaterial() : placer_.of(scene, *named);
  for (u32 slot = 0; slot < kernels::kMapCount; ++slot) {
    u32& map = textured.material.maps[slot];
    if (textured.material.has_map(static_cast<kernels::Map>(slot))) map = texture_places_[map];
  }
  u32& index = indices_[id.index];
  const bool replaces = index != kNone && named != nullptr;
  const kernels::Material a = replaces ? materials_.host[index] : kernels::Material();
  changes.kinds |= replaces && mapping(id) != textured.mapping;
  changes.textures |= set_textured(index, std::move(textured));
  for (auto copy = copies_.lower_bound({index, {}}); copy != copies_.end() && copy->first.first == index;
       ++copy)
    set(copy->second, embedded(materials_.host[index], copy->first.second));
  if (!replaces) return;
  const kernels::Material& b = materials_.host[index];
  changes.kinds |= kind_of(a) != kind_of(b);
  changes.emission |= emits(b) && (a.emission != b.emission || a.double_sided != b.double_sided ||
                                   a.has_map(kernels::kEmissionMap) != b.has_map(kernels::kEmissionMap) ||
                                   a.maps[kernels::kEmissionMap] != b.maps[kernels::kEmissionMap]);
}

DeviceMaterials::Changes DeviceMaterials::sync(const scene::Scene& earlier, const scene::Scene& scene) {
  Changes changes{.textures = sync_textures(earlier, scene)};
  for (u32 index = 0; changes.textures && index < keys_.host.size(); ++index) {
    if (const kernels::Material material = materials_.host[index];
        shading_key_of(material) != keys_.host[index])
      set(index, material);
  }
  if (indices_.size() < scene.materials.end_index()) indices_.resize(scene.materials.end_index(), kNone);
  scene.materials.for_each_change(
      earlier.materials,
      [&](Id<scene::NamedMaterial> id, const scene::NamedMaterial* was, const scene::NamedMaterial* /*now*/) {
        Changes unused;
        sync_material(scene, id, was != nullptr ? changes : unused);
      });
  if (scene.pictures == earlier.pictures) return changes;
  scene.materials.for_each([&](Id<scene::NamedMaterial> id, const scene::NamedMaterial& named) {
    if (named.changes && earlier.materials.find(id) == &named) sync_material(scene, id, changes);
  });
  return changes;
}

const MeshMapping& DeviceMaterials::mapping(Id<scene::NamedMaterial> id) const {
  static constexpr MeshMapping kUnmapped;
  const auto found = placed_.find(index_of(id));
  return found == placed_.end() ? kUnmapped : found->second.mapping;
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
  set_textured(index, {material});
  return index;
}

u32 DeviceMaterials::set_label(Id<scene::Node> node, const scene::Label& label,
                               const std::shared_ptr<const TextureImage>& picture, float lift) {
  u32& index = own_indices_.try_emplace(node.index, kNone).first->second;
  set_textured(index, placer_.of(label, picture, lift));
  return index;
}

u8 DeviceMaterials::shading_key_of(const kernels::Material& material) const {
  // Only the kernel with all features turns the directions in a map.
  for (const kernels::Map slot :
       {kernels::kNormalMap, kernels::kClearcoatNormalMap, kernels::kAnisotropyMap}) {
    if (material.has_map(slot) && host_textures()[material.maps[slot]].lookup.is_turned())
      return kernels::kFirstFullKey + kernels::kTexturedKey;
  }
  return material_key(material);
}

void DeviceMaterials::set(u32& index, const kernels::Material& material) {
  if (index == kNone) {
    index = static_cast<u32>(materials_.host.size());
  } else if (keys_.host[index] >= kernels::kFirstFullKey) {
    --layered_;
  }
  const u8 key = shading_key_of(material);
  if (key >= kernels::kFirstFullKey) ++layered_;
  needs_tables_ |= needs_tables(material) || key >= kernels::kFirstFullKey;
  materials_.set(index, material);
  keys_.set(index, key);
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
