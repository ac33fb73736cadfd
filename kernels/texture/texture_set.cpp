#include "kernels/texture/texture_set.h"

#include <algorithm>

#include "kernels/exec/check.h"
#include "kernels/exec/memory_use.h"
#include "kernels/exec/parallel.h"

namespace lucida::kernels {
namespace {

TexelFormat format_of(const TextureImage& image) { return static_cast<TexelFormat>(image.texels.index()); }

template <TexelFormat kFormat, bool kSrgb>
const float* decode_table() {
  static const std::vector<float> table = [] {
    std::vector<float> values(kFormat == TexelFormat::kUnorm8 ? 256 : 65536);
    for (u32 code = 0; code < values.size(); ++code) {
      const float value = kFormat == TexelFormat::kHalf
                              ? std::max(glm::unpackHalf2x16(code).x, 0.0F)
                              : static_cast<float>(code) / static_cast<float>(values.size() - 1);
      values[code] = kSrgb ? srgb_to_linear(value) : value;
    }
    return values;
  }();
  return table.data();
}

const float* decode_table(TexelFormat format, bool srgb) {
  using enum TexelFormat;
  if (format == kUnorm8) return srgb ? decode_table<kUnorm8, true>() : decode_table<kUnorm8, false>();
  if (format == kUnorm16) return srgb ? decode_table<kUnorm16, true>() : decode_table<kUnorm16, false>();
  return format == kHalf ? decode_table<kHalf, false>() : nullptr;
}

TextureView view_of(Texture lookup, const TextureImage& image) {
  if (image.to_atlas) {
    const glm::mat3x2& to_atlas = *image.to_atlas;
    for (int i = 0; i < 3; ++i) lookup.transform[i] = to_atlas * vec3(lookup.transform[i], i == 2 ? 1 : 0);
    lookup.wrap_u = lookup.wrap_v = Wrap::kClamp;
  }
  return {
      .lookup = lookup,
      .size = image.size(),
      .texels = std::visit([](const auto& held) -> const void* { return held.pixels.data(); }, image.texels),
      .decode = decode_table(format_of(image), lookup.srgb),
      .format = format_of(image)};
}

// A texture unit decodes sRGB only from 8 bits, and passes on negative floats. Each of these gives it the
// texel that reads as the CPU's does.
Rgba16 for_texture_unit(Rgba16 texel, const float* decode) {
  const u16 alpha = texel.a;
  set_texel(texel, {decode[texel.r], decode[texel.g], decode[texel.b], 0});
  return {texel.r, texel.g, texel.b, alpha};
}
RgbaHalf for_texture_unit(RgbaHalf texel, const float* /*decode*/) {
  const auto positive = [](u16 bits) { return bits < 0x8000 ? bits : u16{0}; };
  return {positive(texel.r), positive(texel.g), positive(texel.b), positive(texel.a)};
}
vec4 for_texture_unit(vec4 texel, const float* /*decode*/) { return glm::max(texel, 0.0F); }

/// The copy has left pageable memory when this returns.
template <class Texel>
void upload_rows(const Device& device, cudaArray_t array, const Texel* texels, ivec2 size, int top) {
  const std::size_t row = size.x * sizeof(Texel);
  LUCIDA_CUDA(cudaMemcpy2DToArrayAsync(array, 0, top, texels, row, row, size.y, cudaMemcpyHostToDevice,
                                       device.stream()));
}

void upload_texels(const Device& device, cudaArray_t array, const Image8& image, const float* /*decode*/) {
  upload_rows(device, array, image.pixels.data(), image.size, 0);
}

template <class Texel>
void upload_texels(const Device& device, cudaArray_t array, const Image<Texel>& image, const float* decode) {
  constexpr int kStripRows = 256;
  Image<Texel> strip({image.size.x, std::min(kStripRows, image.size.y)});
  for (int top = 0; top < image.size.y; top += kStripRows) {
    const ivec2 size(image.size.x, std::min(kStripRows, image.size.y - top));
    const Texel* texels = &image.at(0, top);
    parallel_for(pixel_count(size),
                 [&](std::size_t i) { strip.pixels[i] = for_texture_unit(texels[i], decode); });
    upload_rows(device, array, strip.pixels.data(), size, top);
  }
}

std::shared_ptr<void> upload_array(const Device& device, const TextureImage& image, const float* decode) {
  const int bits = 2 * static_cast<int>(image.texel_bytes());
  const cudaChannelFormatDesc format{
      bits, bits, bits, bits, image.is_float() ? cudaChannelFormatKindFloat : cudaChannelFormatKindUnsigned};
  const ivec2 size = image.size();
  cudaArray_t array = nullptr;
  const std::size_t bytes = pixel_count(size) * image.texel_bytes();
  allocate_counted(device, bytes, [&] {
    const cudaError_t status = cudaMallocArray(&array, &format, size.x, size.y);
    if (status != cudaErrorMemoryAllocation) check_cuda(status, "cudaMallocArray");
    cudaGetLastError();
    return status == cudaSuccess;
  });
  const std::shared_ptr<cudaArray> owner(array, [bytes](cudaArray_t freed) {
    cudaFreeArray(freed);
    count_freed(true, bytes);
  });
  std::visit([&](const auto& texels) { upload_texels(device, array, texels, decode); }, image.texels);
  return owner;
}

cudaTextureAddressMode address_mode(Wrap wrap) {
  if (wrap == Wrap::kRepeat) return cudaAddressModeWrap;
  return wrap == Wrap::kClamp ? cudaAddressModeClamp : cudaAddressModeMirror;
}

u64 create_object(void* array, const Texture& texture, TexelFormat format) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = static_cast<cudaArray_t>(array);
  cudaTextureDesc lookup{};
  lookup.addressMode[0] = address_mode(texture.wrap_u);
  lookup.addressMode[1] = address_mode(texture.wrap_v);
  lookup.filterMode = texture.nearest ? cudaFilterModePoint : cudaFilterModeLinear;
  lookup.readMode = format <= TexelFormat::kUnorm16 ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
  lookup.sRGB = texture.srgb && format == TexelFormat::kUnorm8 ? 1 : 0;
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

void TextureSet::set(u32 index, const Texture& texture, const std::shared_ptr<const TextureImage>& image) {
  Held held{image};
  TextureView view{};
  if (image) view = view_of(texture, *image);
  if (image && device_.is_cuda()) {
    device_.activate();
    held.key = {image.get(), texture.srgb && view.format == TexelFormat::kUnorm16};
    held.array = arrays_[held.key].lock();
    if (!held.array) arrays_[held.key] = held.array = upload_array(device_, *image, view.decode);
    view.object = create_object(held.array.get(), view.lookup, view.format);
    held.object.reset(new u64(view.object));
  }
  if (index >= held_.size()) held_.resize(index + 1);
  std::swap(held_[index], held);
  if (held.array.use_count() == 1) arrays_.erase(held.key);
  views_.set(index, view);
}

}  // namespace lucida::kernels
