// Texture lookups: CUDA texture objects on a GPU, the same filtering in software on the CPU.
#pragma once

#include "kernels/core/color.h"
#include "kernels/core/pixels.h"
#include "kernels/texture/texture_lookup.h"

namespace lucida::kernels {

/// In the order of TextureImage's alternatives.
enum class TexelFormat : u8 { kUnorm8, kUnorm16, kHalf, kFloat };

struct TextureView {
  Texture lookup;
  ivec2 size;
  /// A cudaTextureObject_t.
  u64 object;
  /// On the host: the texels, and the linear value of each code of a colour channel.
  const void* texels;
  const float* decode;
  TexelFormat format;

  /// Linear RGBA, never negative.
  LUCIDA_HD vec4 sample(vec2 uv) const {
    uv = transformed(uv);
#ifdef __CUDA_ARCH__
    const float4 c = tex2D<float4>(object, uv.x, uv.y);
    return {c.x, c.y, c.z, c.w};
#else
    const Span x = span(uv.x, size.x, lookup.wrap_u);
    const Span y = span(uv.y, size.y, lookup.wrap_v);
    if (format != TexelFormat::kUnorm8) [[unlikely]]
      return sample_deep(x, y);
    const auto along = [&](int index) {
      const Rgba8* line = row<Rgba8>(index);
      return (1 - x.weight) * linear(line[x.low]) + x.weight * linear(line[x.high]);
    };
    const vec4 sum = (1 - y.weight) * along(y.low) + y.weight * along(y.high);
    return {vec3(sum), sum.w / 255};
#endif
  }

  /// Asks the CPU's cache for the texels that sample() will read.
  void prefetch(vec2 uv) const {
    if (format != TexelFormat::kUnorm8) return;
    uv = transformed(uv);
    const Span x = span(uv.x, size.x, lookup.wrap_u);
    const Span y = span(uv.y, size.y, lookup.wrap_v);
    __builtin_prefetch(row<Rgba8>(y.low) + x.low);
    __builtin_prefetch(row<Rgba8>(y.high) + x.high);
  }

  LUCIDA_HD vec2 transformed(vec2 uv) const {
    return lookup.transform[0] * uv.x + lookup.transform[1] * uv.y + lookup.transform[2];
  }

 private:
  /// The two texels that a coordinate lies between, and the share of the second.
  struct Span {
    int low;
    int high;
    float weight;
  };

  /// The coordinate is wrapped first, since wrapping the texels' numbers would take integer divisions.
  Span span(float u, int count, Wrap wrap) const {
    if (wrap == Wrap::kRepeat) u -= floorf(u);
    if (wrap == Wrap::kMirror) u = 1 - fabsf(u - 2 * floorf(u / 2) - 1);
    const float p = (u > 0 ? glm::min(u, 1.0F) : 0) * static_cast<float>(count);
    if (lookup.nearest) {
      const int only = glm::min(static_cast<int>(p), count - 1);
      return {only, only, 0};
    }
    const int high = static_cast<int>(floorf(p + 0.5F));
    const bool repeats = wrap == Wrap::kRepeat;
    return {high > 0  ? high - 1
            : repeats ? count - 1
                      : 0,
            high < count ? high
            : repeats    ? 0
                         : count - 1,
            p + 0.5F - static_cast<float>(high)};
  }

  /// For the formats of more than 8 bits.
  vec4 sample_deep(Span x, Span y) const;

  template <class Texel>
  const Texel* row(int y) const {
    return static_cast<const Texel*>(texels) + static_cast<std::size_t>(y) * size.x;
  }
  /// Alpha still runs to 255.
  vec4 linear(Rgba8 c) const { return {decode[c.r], decode[c.g], decode[c.b], c.a}; }
};

}  // namespace lucida::kernels
