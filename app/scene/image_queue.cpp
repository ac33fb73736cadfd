#include "app/scene/image_queue.h"

#include "app/scene/choices.h"
#include "kernels/core/error.h"
#include "kernels/exec/parallel.h"

namespace lucida {

u32 ImageQueue::request(const std::string& key, std::function<Image8()> decode) {
  const auto [entry, is_new] = index_.try_emplace(key, jobs_.size());
  if (is_new) jobs_.push_back(std::move(decode));
  return entry->second;
}

void ImageQueue::decode_into(Scene& scene) const {
  scene.images.resize(jobs_.size());
  std::vector<std::string> failures(jobs_.size());
  parallel_for(jobs_.size(), [&](std::size_t i) {
    try {
      scene.images[i] = jobs_[i]();
    } catch (const Error& error) {
      failures[i] = error.what();
      scene.images[i] = Image8({1, 1}, {255, 255, 255, 255});
    }
  });

  for (const std::string& failure : failures) {
    if (!failure.empty()) warn(scene, "texture left out: " + failure);
  }
  for (Material& material : scene.materials) {
    for (u32 map = 0; map < kMapCount; ++map) {
      if (!material.has_map(static_cast<Map>(map))) continue;
      if (failures[scene.textures[material.maps[map]].image].empty()) continue;
      material.map_mask &= ~(1U << map);
      // Emission maps are mostly black: without one the whole surface would glow.
      if (map == kEmissionMap) material.emission = vec3(0);
    }
  }
}

void add_map(Scene& scene, Material& material, Map map, const Texture& texture) {
  material.set_map(map, static_cast<u32>(scene.textures.size()));
  scene.textures.push_back(texture);
}

}  // namespace lucida
