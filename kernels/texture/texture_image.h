// A texture's texels in host memory, at the precision that its file has.
#pragma once

#include <bit>
#include <memory>
#include <optional>
#include <variant>

#include <glm/mat3x2.hpp>
#include <glm/packing.hpp>

#include "kernels/core/pixels.h"

namespace lucida {

struct Rgba16 {
  u16 r, g, b, a;

  bool operator==(const Rgba16&) const = default;
};

/// The bits of four half floats.
struct RgbaHalf {
  u16 r, g, b, a;
};

using Image16 = Image<Rgba16>;
using ImageHalf = Image<RgbaHalf>;

/// As it is stored, with integers from 0 to 1.
inline vec4 texel_value(Rgba8 texel) { return vec4(texel.r, texel.g, texel.b, texel.a) / 255.0F; }
inline vec4 texel_value(Rgba16 texel) { return vec4(texel.r, texel.g, texel.b, texel.a) / 65535.0F; }
inline vec4 texel_value(vec4 texel) { return texel; }
inline vec4 texel_value(RgbaHalf texel) {
  const auto pairs = std::bit_cast<u64>(texel);
  return {glm::unpackHalf2x16(static_cast<u32>(pairs)), glm::unpackHalf2x16(static_cast<u32>(pairs >> 32U))};
}

/// Each stores the nearest that the texel can hold.
inline void set_texel(Rgba8& texel, vec4 value) {
  const glm::vec<4, u8> c(255.0F * glm::clamp(value, 0.0F, 1.0F) + 0.5F);
  texel = {c.x, c.y, c.z, c.w};
}
inline void set_texel(Rgba16& texel, vec4 value) {
  const glm::vec<4, u16> c(65535.0F * glm::clamp(value, 0.0F, 1.0F) + 0.5F);
  texel = {c.x, c.y, c.z, c.w};
}
inline void set_texel(vec4& texel, vec4 value) { texel = value; }
inline void set_texel(RgbaHalf& texel, vec4 value) {
  value = glm::clamp(value, -65504.0F, 65504.0F);
  texel = std::bit_cast<RgbaHalf>(glm::packHalf2x16({value.x, value.y}) |
                                  u64{glm::packHalf2x16({value.z, value.w})} << 32U);
}

/// Integers are sRGB where a lookup says so. Floats are finite, and always linear. Alpha is not
/// premultiplied.
struct TextureImage {
  std::variant<Image8, Image16, ImageHalf, ImageF> texels;
  /// If it is an atlas of UDIM tiles: from the tiles' UVs to its own. It then does not repeat.
  std::optional<glm::mat3x2> to_atlas;

  TextureImage() = default;
  template <class Texel>
  TextureImage(Image<Texel> image) : texels(std::move(image)) {}

  ivec2 size() const {
    return std::visit([](const auto& image) { return image.size; }, texels);
  }
  std::size_t texel_bytes() const {
    return std::visit([](const auto& image) { return sizeof image.pixels[0]; }, texels);
  }
  bool is_float() const {
    return std::holds_alternative<ImageHalf>(texels) || std::holds_alternative<ImageF>(texels);
  }
  vec4 value(int x, int y) const {
    return std::visit([x, y](const auto& image) { return texel_value(image.at(x, y)); }, texels);
  }

  template <class Visit>
  void for_each_value(const Visit& visit) const {
    std::visit(
        [&visit](const auto& image) {
          for (const auto texel : image.pixels) visit(texel_value(texel));
        },
        texels);
  }

  /// Replaces each texel's value with change(value).
  template <class Change>
  void change_values(const Change& change) {
    std::visit(
        [&change](auto& image) {
          for (auto& texel : image.pixels) set_texel(texel, change(texel_value(texel)));
        },
        texels);
  }
};

/// One file of a UDIM set.
struct UdimTile {
  /// The UV square that it covers, where V runs up: 1001 is (0, 0), 1002 is (1, 0) and 1011 is (0, 1).
  ivec2 place{0};
  std::shared_ptr<const TextureImage> image;
};

}  // namespace lucida
