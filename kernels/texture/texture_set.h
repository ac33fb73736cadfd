// A scene's textures on a Device, set one by one. Each image is uploaded once.
#pragma once

#include <map>
#include <memory>

#include "kernels/exec/mirror.h"
#include "kernels/texture/texture.h"
#include "kernels/texture/texture_image.h"

namespace lucida::kernels {

class TextureSet {
 public:
  explicit TextureSet(Device device) : device_(std::move(device)) {}

  /// Texture::image is not read. A null image erases the texture.
  void set(u32 index, const Texture& texture, const std::shared_ptr<const TextureImage>& image);

  /// Uploads the views that have changed.
  const TextureView* view() { return views_.update(device_).data; }
  /// For lookups on the host.
  const TextureView* host_view() const { return views_.host.data(); }

 private:
  struct DestroyObject {
    void operator()(const u64* object) const;
  };
  /// An image, and whether its copy on the GPU was decoded from sRGB.
  using ArrayKey = std::pair<const TextureImage*, bool>;
  /// What a view points to.
  struct Held {
    std::shared_ptr<const TextureImage> image;
    ArrayKey key;
    std::shared_ptr<void> array;
    std::unique_ptr<const u64, DestroyObject> object;
  };

  Device device_;
  std::map<ArrayKey, std::weak_ptr<void>> arrays_;
  std::vector<Held> held_;
  Mirrored<TextureView> views_;
};

}  // namespace lucida::kernels
