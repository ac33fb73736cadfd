// A scene's textures on a Device.
#pragma once

#include "kernels/exec/buffer.h"
#include "kernels/geometry/scene_data.h"
#include "kernels/texture/texture.h"

namespace lucida {

/// Views for lookups on the host. They point into `scene`.
std::vector<TextureView> host_textures(const SceneData& scene);

class TextureSet {
 public:
  /// On the CPU it points into `scene`, which must outlive it.
  TextureSet(const Device& device, const SceneData& scene);

  View<const TextureView> view() const { return views_.view(); }

 private:
  struct DestroyObject {
    void operator()(const u64* object) const;
  };

  std::vector<std::shared_ptr<void>> arrays_;
  std::vector<std::unique_ptr<const u64, DestroyObject>> objects_;
  Buffer<TextureView> views_;
};

}  // namespace lucida
