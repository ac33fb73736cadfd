#include "app/io/reading/image_queue.h"

#include <algorithm>

#include "app/base/naming.h"
#include "app/io/image/image_io.h"
#include "app/io/reading/texture_finder.h"
#include "app/scene/texturing.h"
#include "kernels/exec/parallel.h"

namespace lucida::io {
namespace {

/// Notes an Error as the failure, and does nothing if there is one already.
template <class Work>
void attempt(std::string& failure, const Work& work) {
  try {
    if (failure.empty()) work();
  } catch (const Cancelled&) {
    throw;
  } catch (const OutOfMemory&) {
    throw;  // another machine, or another day, would give another picture
  } catch (const Error& error) {
    failure = error.what();
  }
}

/// A picture file: a whole image, or one of its tiles.
struct ImagePart {
  std::size_t image;
  std::string name;
  std::function<Bytes()> fetch;
  ivec2 place{0};
  TextureImage decoded;
  std::string failure;
  std::string flaw;
};

struct ImagePlan {
  /// One that shows it, and one of colours if any does.
  kernels::Map slot = kernels::kBaseColorMap;
  bool tiled = false;
  std::string failure;
};

std::vector<ImagePlan> plan_images(const Asset& asset, std::size_t count) {
  std::vector<ImagePlan> plans(count);
  for (const bool colors : {false, true}) {
    for (const scene::NamedMaterial& named : asset.materials) {
      for (u32 map = 0; map < kernels::kMapCount; ++map) {
        const auto slot = static_cast<kernels::Map>(map);
        if (named.material.has_map(slot) && scene::holds_color(slot) == colors)
          plans[asset.textures[named.material.maps[slot]].image].slot = slot;
      }
    }
  }
  return plans;
}

/// In the order of their images.
std::vector<ImagePart> find_parts(const std::vector<ImageSource>& sources, std::vector<ImagePlan>& plans,
                                  Loading& loading, Asset& asset) {
  std::vector<ImagePart> parts;
  TextureFinder finder(loading.tree(), loading.search_root());
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const ImageSource& source = sources[i];
    if (source.fetch) {
      parts.push_back({i, source.name, source.fetch});
      continue;
    }
    loading.check_cancelled();
    TextureFiles found;
    attempt(plans[i].failure, [&] { found = finder.find(source.folder, source.reference); });
    if (!found.warning.empty()) warn(asset, found.warning);
    plans[i].tiled = found.tiled;
    for (const TileFile& file : found.files) {
      parts.push_back({i, found.tiled ? file.path.filename().string() : source.name,
                       [&loading, path = file.path] { return loading.read(path); }, file.place});
    }
  }
  return parts;
}

/// Of the parts of one image. It does without tiles that have failed.
TextureImage joined_parts(std::span<ImagePart> parts, const std::string& name, ImagePlan& plan,
                          Loading& loading) {
  std::vector<UdimTile> tiles;
  u64 held = 0;
  u64 texel_bytes = 0;
  for (ImagePart& part : parts) {
    if (!part.failure.empty()) continue;
    if (!plan.tiled) return std::move(part.decoded);
    held += pixel_count(part.decoded.size()) * part.decoded.texel_bytes();
    texel_bytes = std::max(texel_bytes, part.decoded.texel_bytes());
    tiles.push_back({part.place, std::make_shared<const TextureImage>(std::move(part.decoded))});
  }
  if (tiles.empty() && plan.failure.empty()) plan.failure = parts.front().failure;
  ivec2 size(0);
  attempt(plan.failure, [&] { size = naming(name, [&] { return atlas_size(tiles); }); });
  if (!plan.failure.empty()) return Image8({1, 1}, {255, 255, 255, 255});
  loading.add_texels((pixel_count(size) * texel_bytes - held) / sizeof(Rgba8));
  return naming(name, [&] { return join_tiles(tiles, plan.slot); });
}

void leave_out_failures(const std::vector<ImagePlan>& plans, Asset& asset) {
  for (scene::NamedMaterial& named : asset.materials) {
    kernels::Material& material = named.material;
    for (u32 map = 0; map < kernels::kMapCount; ++map) {
      if (!material.has_map(static_cast<kernels::Map>(map))) continue;
      if (plans[asset.textures[material.maps[map]].image].failure.empty()) continue;
      material.map_mask &= ~(1U << map);
      // Emission maps are mostly black: without one the whole surface would glow.
      if (map == kernels::kEmissionMap) material.emission = vec3(0);
    }
  }
}

}  // namespace

u32 ImageQueue::request(const std::string& key, ImageSource source) {
  const auto [entry, is_new] = index_.try_emplace(key, sources_.size());
  if (is_new) sources_.push_back(std::move(source));
  return entry->second;
}

void ImageQueue::decode_into(Asset& asset,
                             const std::function<void(std::size_t, kernels::Mesh&)>& build_mesh) const {
  std::vector<ImagePlan> plans = plan_images(asset, sources_.size());
  std::vector<ImagePart> parts = find_parts(sources_, plans, loading_, asset);
  parallel_for(parts.size(), [&](std::size_t i) {
    Bytes bytes;
    attempt(parts[i].failure, [&] { bytes = parts[i].fetch(); });
    loading_.add_unpacked(bytes.size());
    loading_.add_texels(declared_bytes(bytes) / sizeof(Rgba8));
    parts[i].flaw = picture_flaw(bytes);
  });

  const auto decode = [&](const ImagePart& part) {
    const bool color = scene::holds_color(plans[part.image].slot);
    TextureImage image =
        decode_texture(part.fetch(), part.name, color ? TextureUse::kColor : TextureUse::kData);
    const auto& convert = sources_[part.image].convert;
    return convert ? naming(part.name, [&] { return convert(std::move(image)); }) : std::move(image);
  };
  const std::size_t total = parts.size() + asset.meshes.size();
  std::atomic<u64> done = 0;
  loading_.report(Loading::Stage::kBuild, 0, total);
  parallel_for(total, [&](std::size_t i) {
    if (i < parts.size()) {
      attempt(parts[i].failure, [&] { parts[i].decoded = decode(parts[i]); });
    } else {
      build_mesh(i - parts.size(), asset.meshes[i - parts.size()]);
    }
    loading_.report(Loading::Stage::kBuild, ++done, total);
  });

  for (std::size_t i = 0; i < plans.size(); ++i) {
    const std::span<ImagePart> own = std::ranges::equal_range(parts, i, {}, &ImagePart::image);
    asset.images.push_back(joined_parts(own, sources_[i].name, plans[i], loading_));
    if (!plans[i].failure.empty()) warn(asset, "texture left out: " + plans[i].failure);
    for (const ImagePart& part : own) {
      if (!part.failure.empty()) warn(asset, "texture left out: " + part.failure);
      if (part.failure.empty() && !part.flaw.empty()) warn(asset, part.name + ": " + part.flaw);
    }
  }
  leave_out_failures(plans, asset);
}

void add_map(Asset& asset, kernels::Material& material, kernels::Map map, kernels::Texture texture) {
  texture.srgb = scene::holds_color(map);
  material.set_map(map, static_cast<u32>(asset.textures.size()));
  asset.textures.push_back(texture);
}

}  // namespace lucida::io
