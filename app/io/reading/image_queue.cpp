#include "app/io/reading/image_queue.h"

#include "app/io/image/image_io.h"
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
  } catch (const Error& error) {
    failure = error.what();
  }
}

void leave_out_failures(const std::vector<std::string>& failures, Asset& asset) {
  for (std::size_t i = 0; i < failures.size(); ++i) {
    if (failures[i].empty()) continue;
    warn(asset, "texture left out: " + failures[i]);
    asset.images[i] = Image8({1, 1}, {255, 255, 255, 255});
  }
  for (scene::NamedMaterial& named : asset.materials) {
    kernels::Material& material = named.material;
    for (u32 map = 0; map < kernels::kMapCount; ++map) {
      if (!material.has_map(static_cast<kernels::Map>(map))) continue;
      if (failures[asset.textures[material.maps[map]].image].empty()) continue;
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
  std::vector<std::string> failures(sources_.size());
  parallel_for(failures.size(), [&](std::size_t i) {
    Bytes bytes;
    attempt(failures[i], [&] { bytes = sources_[i].fetch(); });
    loading_.add_unpacked(bytes.size());
    loading_.add_texels(declared_pixels(bytes));
  });

  const auto decode = [](const ImageSource& source) {
    Image8 image = decode_image(source.fetch(), source.name);
    return source.convert != nullptr ? source.convert(std::move(image)) : std::move(image);
  };
  asset.images.resize(failures.size());
  const std::size_t total = failures.size() + asset.meshes.size();
  std::atomic<u64> done = 0;
  loading_.report(Loading::Stage::kBuild, 0, total);
  parallel_for(total, [&](std::size_t i) {
    if (i < failures.size()) {
      attempt(failures[i], [&] { asset.images[i] = decode(sources_[i]); });
    } else {
      build_mesh(i - failures.size(), asset.meshes[i - failures.size()]);
    }
    loading_.report(Loading::Stage::kBuild, ++done, total);
  });
  leave_out_failures(failures, asset);
}

void add_map(Asset& asset, kernels::Material& material, kernels::Map map, kernels::Texture texture) {
  texture.srgb = scene::holds_color(map);
  material.set_map(map, static_cast<u32>(asset.textures.size()));
  asset.textures.push_back(texture);
}

}  // namespace lucida::io
