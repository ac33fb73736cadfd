// Collects the images that materials use, to decode each once and all in parallel.
#pragma once

#include <functional>
#include <map>

#include "app/io/reading/loading.h"

namespace lucida {

struct ImageSource {
  /// For messages.
  std::string name;
  /// The picture file's content.
  std::function<Bytes()> fetch;
  /// Applied once it is decoded, if set.
  Image8 (*convert)(Image8) = nullptr;
};

class ImageQueue {
 public:
  explicit ImageQueue(Loading& loading) : loading_(loading) {}

  Loading& loading() const { return loading_; }

  /// The index that the image will have in the scene. Requests with the same key share one image.
  u32 request(const std::string& key, ImageSource source);

  /// Fills scene.images, and beside that calls build_mesh for each of scene.meshes. An image that fails
  /// becomes a warning, and materials do without it. The images of the last model with animations are kept,
  /// so that loading it at another time decodes none.
  void decode_into(Scene& scene, const std::function<void(std::size_t, Mesh&)>& build_mesh) const;

 private:
  Loading& loading_;
  std::map<std::string, u32> index_;
  std::vector<ImageSource> sources_;
};

/// Appends the texture to the scene and puts it in a slot of the material, which decides whether it is sRGB.
void add_map(Scene& scene, Material& material, Map map, Texture texture);

}  // namespace lucida
