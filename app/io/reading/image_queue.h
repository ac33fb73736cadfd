// Collects the images that materials use, to decode each once and all in parallel.
#pragma once

#include <functional>
#include <map>

#include "app/io/reading/loading.h"

namespace lucida::io {

struct ImageSource {
  /// For messages.
  std::string name;
  /// The picture file's content. If it is not set, a TextureFinder looks for `reference` from `folder`.
  std::function<Bytes()> fetch;
  std::filesystem::path folder;
  std::string reference;
  /// Applied once it is decoded, if set.
  std::function<TextureImage(TextureImage)> convert;
};

class ImageQueue {
 public:
  explicit ImageQueue(Loading& loading) : loading_(loading) {}

  Loading& loading() const { return loading_; }

  /// The index that the image will have in the asset. Requests with the same key share one image.
  u32 request(const std::string& key, ImageSource source);

  /// Fills asset.images, and beside that calls build_mesh for each of asset.meshes. An image that is missing
  /// or broken becomes a warning, and materials do without it. One that does not fit in memory is an error.
  void decode_into(Asset& asset, const std::function<void(std::size_t, kernels::Mesh&)>& build_mesh) const;

 private:
  Loading& loading_;
  std::map<std::string, u32> index_;
  std::vector<ImageSource> sources_;
};

/// Appends the texture to the asset and puts it in a slot of the material, which decides whether it is sRGB.
void add_map(Asset& asset, kernels::Material& material, kernels::Map map, kernels::Texture texture);

}  // namespace lucida::io
