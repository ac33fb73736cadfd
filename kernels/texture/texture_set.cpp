#include "kernels/texture/texture_set.h"

#include <array>

#include "kernels/exec/check.h"

namespace lucida {
namespace {

const float* decode_table(bool srgb) {
  static const auto tables = [] {
    std::array<std::array<float, 256>, 2> values{};
    for (int i = 0; i < 256; ++i) {
      values[0][i] = static_cast<float>(i) / 255;
      values[1][i] = srgb_to_linear(values[0][i]);
    }
    return values;
  }();
  return tables[srgb ? 1 : 0].data();
}

std::shared_ptr<void> upload_array(const Device& device, const Image8& image) {
  const cudaChannelFormatDesc format{8, 8, 8, 8, cudaChannelFormatKindUnsigned};
  cudaArray_t array = nullptr;
  LUCIDA_CUDA(cudaMallocArray(&array, &format, image.size.x, image.size.y));
  const std::shared_ptr<cudaArray> owner(array, cudaFreeArray);
  const std::size_t row = image.size.x * sizeof(Rgba8);
  LUCIDA_CUDA(cudaMemcpy2DToArrayAsync(array, 0, 0, image.pixels.data(), row, row, image.size.y,
                                       cudaMemcpyHostToDevice, device.stream()));
  return owner;
}

cudaTextureAddressMode address_mode(Wrap wrap) {
  if (wrap == Wrap::kRepeat) return cudaAddressModeWrap;
  return wrap == Wrap::kClamp ? cudaAddressModeClamp : cudaAddressModeMirror;
}

u64 create_object(void* array, const Texture& texture) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = static_cast<cudaArray_t>(array);
  cudaTextureDesc lookup{};
  lookup.addressMode[0] = address_mode(texture.wrap_u);
  lookup.addressMode[1] = address_mode(texture.wrap_v);
  lookup.filterMode = texture.nearest ? cudaFilterModePoint : cudaFilterModeLinear;
  lookup.readMode = cudaReadModeNormalizedFloat;
  lookup.sRGB = texture.srgb ? 1 : 0;
  lookup.normalizedCoords = 1;
  cudaTextureObject_t object = 0;
  LUCIDA_CUDA(cudaCreateTextureObject(&object, &resource, &lookup, nullptr));
  return object;
}

}  // namespace

std::vector<TextureView> host_textures(const SceneData& scene) {
  std::vector<TextureView> views;
  for (const Texture& texture : scene.textures) {
    const Image8& image = scene.images[texture.image];
    views.push_back({texture, image.size, 0, image.pixels.data(), decode_table(texture.srgb)});
  }
  return views;
}

void TextureSet::DestroyObject::operator()(const u64* object) const {
  cudaDestroyTextureObject(*object);
  delete object;
}

TextureSet::TextureSet(const Device& device, const SceneData& scene) : arrays_(scene.images.size()) {
  std::vector<TextureView> views = host_textures(scene);
  if (device.is_cuda()) {
    device.activate();
    for (TextureView& view : views) {
      std::shared_ptr<void>& array = arrays_[view.lookup.image];
      if (!array) array = upload_array(device, scene.images[view.lookup.image]);
      view.object = create_object(array.get(), view.lookup);
      objects_.emplace_back(new u64(view.object));
    }
  }
  views_ = {device, views};
}

}  // namespace lucida
