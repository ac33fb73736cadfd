#include "kernels/texture/texture.h"

#include "kernels/texture/texture_image.h"

namespace lucida::kernels {

vec4 TextureView::sample_deep(Span x, Span y) const {
  const auto at = [this](int column, int line) -> vec4 {
    if (format == TexelFormat::kFloat) return glm::max(row<vec4>(line)[column], 0.0F);
    if (format == TexelFormat::kHalf) {
      const RgbaHalf c = row<RgbaHalf>(line)[column];
      return {decode[c.r], decode[c.g], decode[c.b], decode[c.a]};
    }
    const Rgba16 c = row<Rgba16>(line)[column];
    return {decode[c.r], decode[c.g], decode[c.b], static_cast<float>(c.a) / 65535};
  };
  const auto along = [&](int line) { return glm::mix(at(x.low, line), at(x.high, line), x.weight); };
  return glm::mix(along(y.low), along(y.high), y.weight);
}

}  // namespace lucida::kernels
