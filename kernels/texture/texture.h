// Texture lookups: CUDA texture objects on a GPU, the same filtering in software on the CPU.
#pragma once

#include "kernels/core/color.h"
#include "kernels/core/pixels.h"
#include "kernels/texture/texture_lookup.h"

namespace lucida::kernels {

struct TextureView {
  Texture lookup;
  ivec2 size;
  /// A cudaTextureObject_t.
  u64 object;
  /// On the host: the pixels, and the linear value of each colour byte.
  const Rgba8* pixels;
  const float* decode;

  /// Linear RGBA.
  LUCIDA_HD vec4 sample(vec2 uv) const {
    uv = transformed(uv);
#ifdef __CUDA_ARCH__
    const float4 c = tex2D<float4>(object, uv.x, uv.y);
    return {c.x, c.y, c.z, c.w};
#else
    const vec2 p = in_texels(uv);
    if (lookup.nearest) return texel(glm::floor(p));
    const ivec2 i = glm::floor(p - 0.5F);
    const vec2 f = p - 0.5F - vec2(i);
    return mix(mix(texel(i), texel(i + ivec2(1, 0)), f.x), mix(texel(i + ivec2(0, 1)), texel(i + 1), f.x),
               f.y);
#endif
  }

  /// Asks the CPU's cache for the texels that sample() will read.
  void prefetch(vec2 uv) const {
    const ivec2 i = glm::floor(in_texels(transformed(uv)) - 0.5F);
    __builtin_prefetch(address(i));
    __builtin_prefetch(address(i + 1));
  }

  LUCIDA_HD vec2 transformed(vec2 uv) const {
    return lookup.transform[0] * uv.x + lookup.transform[1] * uv.y + lookup.transform[2];
  }

  vec2 in_texels(vec2 uv) const {
    return is_finite(uv.x + uv.y) ? glm::clamp(uv * vec2(size), -1e9F, 1e9F) : vec2(0);
  }

  static int wrapped(int i, int count, Wrap wrap) {
    if (i >= 0 && i < count) return i;
    if (wrap == Wrap::kClamp) return i < 0 ? 0 : count - 1;
    const int period = wrap == Wrap::kMirror ? 2 * count : count;
    i = (i % period + period) % period;
    return i < count ? i : period - 1 - i;
  }

  const Rgba8* address(ivec2 i) const {
    return pixels + static_cast<std::size_t>(wrapped(i.y, size.y, lookup.wrap_v)) * size.x +
           wrapped(i.x, size.x, lookup.wrap_u);
  }

  vec4 texel(ivec2 i) const {
    const Rgba8 c = *address(i);
    return {decode[c.r], decode[c.g], decode[c.b], static_cast<float>(c.a) / 255};
  }
};

}  // namespace lucida::kernels
