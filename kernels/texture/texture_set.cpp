#include "kernels/texture/texture_set.h"

#include <array>

#include "kernels/exec/check.h"
#include "kernels/exec/memory_use.h"

namespace lucida::kernels {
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
  const std::size_t bytes = image.pixels.size() * sizeof(Rgba8);
  allocate_counted(device, bytes, [&] {
    const cudaError_t status = cudaMallocArray(&array, &format, image.size.x, image.size.y);
    if (status != cudaErrorMemoryAllocation) check_cuda(status, "cudaMallocArray");
    cudaGetLastError();
    return status == cudaSuccess;
  });
  const std::shared_ptr<cudaArray> owner(array, [bytes](cudaArray_t freed) {
    cudaFreeArray(freed);
    count_freed(true, bytes);
  });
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

void TextureSet::DestroyObject::operator()(const u64* object) const {
  cudaDestroyTextureObject(*object);
  delete object;
}

void TextureSet::set(u32 index, const Texture& texture, const std::shared_ptr<const Image8>& image) {
  Held held{image};
  TextureView view{};
  if (image) view = {texture, image->size, 0, image->pixels.data(), decode_table(texture.srgb)};
  if (image && device_.is_cuda()) {
    device_.activate();
    held.array = arrays_[image.get()].lock();
    if (!held.array) arrays_[image.get()] = held.array = upload_array(device_, *image);
    view.object = create_object(held.array.get(), texture);
    held.object.reset(new u64(view.object));
  }
  if (index >= held_.size()) held_.resize(index + 1);
  std::swap(held_[index], held);
  if (held.array.use_count() == 1) arrays_.erase(held.image.get());
  views_.set(index, view);
}

}  // namespace lucida::kernels
