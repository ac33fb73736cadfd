// Collects the images that materials use, to decode each once and all in parallel.
#pragma once

#include <functional>
#include <map>

#include "app/scene/scene.h"

namespace lucida {

class ImageQueue {
 public:
  /// The index that the image will have in the scene. Requests with the same key share one image.
  u32 request(const std::string& key, std::function<Image8()> decode);

  /// Fills scene.images. An image that fails becomes a warning, and materials do without it.
  void decode_into(Scene& scene) const;

 private:
  std::map<std::string, u32> index_;
  std::vector<std::function<Image8()>> jobs_;
};

/// Appends the texture to the scene and puts it in a slot of the material.
void add_map(Scene& scene, Material& material, Map map, const Texture& texture);

}  // namespace lucida
