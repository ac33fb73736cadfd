#include "app/render/placed_textures.h"

#include <algorithm>

#include <glm/trigonometric.hpp>

#include "app/io/image/udim.h"
#include "app/io/phong/map_conversions.h"
#include "app/scene/material_edits.h"
#include "kernels/core/color.h"

namespace lucida::render {
namespace {

using enum kernels::Map;

bool holds_normals(kernels::Map slot) { return slot == kNormalMap || slot == kClearcoatNormalMap; }

TextureImage roughness_to_glossiness(TextureImage image) {
  image.change_values([](vec4 value) { return vec4(vec3(value), 1 - value.y); });
  return image;
}

/// Puts a grey picture into the channel that the slot reads. Null if it is there.
auto conversion_for(kernels::Map slot, const kernels::Material& material) -> TextureImage (*)(TextureImage) {
  if (holds_normals(slot)) return io::bump_to_normals;
  if (slot == kOpacityMap) return io::opacity_to_red;
  if (slot == kSpecularMap || slot == kSheenRoughnessMap || slot == kDiffuseTransmissionMap)
    return io::grey_to_alpha;
  return slot == kRoughnessMap && material.specular_glossiness ? roughness_to_glossiness : nullptr;
}

/// About the middle of the UV square, which is `aspect` times as wide as it is high on the surface.
glm::mat3x2 tile_transform(const scene::Texturing& texturing, float tiles, float aspect) {
  const float c = tiles * std::cos(glm::radians(texturing.rotation));
  const float s = tiles * std::sin(glm::radians(texturing.rotation));
  const vec2 by_u(c, s * aspect / texturing.stretch);
  const vec2 by_v(-s / aspect, c / texturing.stretch);
  // Whole numbers of tiles start at the square's corner.
  const vec2 middle = 0.5F * tiles * vec2(1, 1 / texturing.stretch) + texturing.offset * vec2(-1, 1);
  return {by_u, by_v, middle - 0.5F * (by_u + by_v)};
}

/// Adds a clear border of one pixel. Clear pixels take their neighbours' colour, which filtering would
/// otherwise mix with black.
template <class Texel>
TextureImage padded_clear(const Image<Texel>& picture) {
  Image<Texel> padded(picture.size + 2);
  const auto at = [&picture](ivec2 p) {
    return p == glm::clamp(p, ivec2(0), picture.size - 1) ? picture.at(p.x, p.y) : Texel{};
  };
  for (int y = -1; y <= picture.size.y; ++y) {
    for (int x = -1; x <= picture.size.x; ++x) {
      const Texel own = at({x, y});
      Texel best = own;
      for (int i = 0; i < 9 && own.a == 0; ++i) {
        if (const Texel other = at({x + i % 3 - 1, y + i / 3 - 1}); other.a > best.a) best = other;
      }
      padded.at(x + 1, y + 1) = {best.r, best.g, best.b, own.a};
    }
  }
  return padded;
}

TextureImage with_clear_border(TextureImage picture) {
  return std::visit([](const auto& texels) { return padded_clear(texels); }, picture.texels);
}

/// It has soft areas, and not only smoothed edges.
bool is_translucent(const TextureImage& picture) {
  const auto soft = [&picture](int x, int y) {
    const float alpha = 255 * picture.value(x, y).w;
    return alpha > 8.5F && alpha < 231.5F;
  };
  const ivec2 size = picture.size();
  std::size_t count = 0;
  for (int y = 2; y + 2 < size.y; ++y) {
    for (int x = 2; x + 2 < size.x; ++x)
      count += soft(x, y) && soft(x - 2, y) && soft(x + 2, y) && soft(x, y - 2) && soft(x, y + 2) ? 1 : 0;
  }
  return 200 * count > pixel_count(size);
}

constexpr float kScreenCutoff = 1.0F / 64;

/// A line screen, as in printing: alpha times this passes kScreenCutoff over a share `alpha` of its width.
const std::shared_ptr<const TextureImage>& line_screen() {
  static const std::shared_ptr<const TextureImage> screen = [] {
    constexpr int kWidth = 256;
    Image8 image({kWidth, 1});
    for (int x = 0; x < kWidth; ++x) {
      const float level = clamp01(kScreenCutoff * kWidth / (static_cast<float>(x) + 0.5F));
      image.at(x, 0).r = static_cast<u8>(std::round(255 * linear_to_srgb(level)));
    }
    return std::make_shared<const TextureImage>(std::move(image));
  }();
  return screen;
}

}  // namespace

template <class Make>
PlacedTextures::Shared PlacedTextures::derived(const Shared& source, std::uintptr_t kind, const Make& make) {
  std::erase_if(derived_, [](const auto& entry) { return entry.second.expired(); });
  if (const auto known = derived_.find({source.get(), kind}); known != derived_.end())
    return Shared(known->second);
  // It holds its source, so no other image can come to have that address.
  const auto both = std::make_shared<const std::pair<TextureImage, Shared>>(make(), source);
  Shared image(both, &both->first);
  derived_[{source.get(), kind}] = image;
  return image;
}

PlacedTextures::Shared PlacedTextures::converted(const Shared& source, Conversion convert) {
  if (convert == nullptr) return source;
  return derived(source, reinterpret_cast<std::uintptr_t>(convert), [&] { return convert(*source); });
}

PlacedTextures::Shared PlacedTextures::picture_image(const scene::PictureFile& file, kernels::Map slot,
                                                     Conversion convert) {
  if (file.tiles.empty()) return converted(file.image, convert);
  return derived(file.image, reinterpret_cast<std::uintptr_t>(convert) + slot + 1, [&] {
    std::vector<UdimTile> tiles = file.tiles;
    for (UdimTile& tile : tiles) tile.image = converted(tile.image, convert);
    return io::join_tiles(tiles, slot);
  });
}

PlacedTextures::Shared PlacedTextures::pattern_image(const scene::NamedMaterial& named, kernels::Map slot) {
  const scene::Texturing& texturing = named.changes->texturing;
  std::weak_ptr<const PatternTextures>& known = patterns_[{texturing.pattern, texturing.pattern_pixels}];
  std::shared_ptr<const PatternTextures> images = known.lock();
  if (!images) {
    auto [base_color, roughness, normal] = paint_pattern(texturing.pattern, texturing.pattern_pixels);
    known = images = std::make_shared<const PatternTextures>(
        PatternTextures{std::move(base_color), std::move(roughness), std::move(normal)});
  }
  return {images, &(*images)[slot == kBaseColorMap ? 0 : slot == kNormalMap ? 2 : 1]};
}

TexturedMaterial PlacedTextures::of(const scene::Scene& scene, const scene::NamedMaterial& named) {
  TexturedMaterial result{named.material};
  if (!named.changes || named.changes->texturing.slots == 0) return result;
  const scene::Texturing& texturing = named.changes->texturing;
  kernels::Material& material = result.material;
  const bool patterned = texturing.pattern != scene::Pattern::kNone;

  bool file_sets[2] = {};
  vec2 size(0);
  for (u32 index = 0; index < kMapCount; ++index) {
    const auto slot = static_cast<kernels::Map>(index);
    if (material.has_map(slot)) file_sets[scene.textures[{material.maps[slot]}].uv_set] = true;
    if ((texturing.slots >> slot & 1U) == 0) continue;
    const std::string& path = texturing.pictures[slot];
    const Shared source = path.empty() ? pattern_image(named, slot) : find_picture(scene, path);
    // Glow pictures are mostly black: without one the whole surface would glow.
    if (!source && slot == kEmissionMap) material.emission = vec3(0);
    if (!source) continue;
    if (result.textures.empty()) size = source->size();
    const Conversion convert = conversion_for(slot, material);
    Shared image = !path.empty()         ? picture_image(scene.pictures->by_path.at(path), slot, convert)
                   : holds_normals(slot) ? source
                                         : converted(source, convert);
    result.textures.push_back({slot, {.srgb = scene::holds_color(slot)}, std::move(image)});
  }
  if (result.textures.empty()) return result;

  const bool bumpy = std::ranges::any_of(result.textures, holds_normals, &PlacedTexture::slot);
  const bool boxed = texturing.is_boxed();
  result.mapping = {.textured = true,
                    .boxed = boxed,
                    .tangents = (bumpy || material.anisotropy > 0) && !material.has_map(kNormalMap),
                    .grained = patterned,
                    .uv_set = boxed && file_sets[0] ? 1U : 0U,
                    .span = texturing.object_size * vec2(1, size.y / size.x)};
  // A map turns the direction itself.
  if (result.mapping.tangents &&
      std::ranges::count(result.textures, kAnisotropyMap, &PlacedTexture::slot) == 0)
    material.anisotropy_rotation += glm::radians(texturing.rotation);
  for (PlacedTexture& texture : result.textures) {
    texture.lookup.uv_set = result.mapping.uv_set;
    texture.lookup.transform =
        tile_transform(texturing, texturing.tiling / texturing.pattern_share, size.x / size.y);
  }
  return result;
}

/// A decal that stopped rays by chance would shade the surface that shows through it. So it is a mask, and
/// where it is translucent, a screen whose lines are much wider than the gap under them.
TexturedMaterial PlacedTextures::of(const scene::Label& label, const Shared& picture, float lift) {
  TexturedMaterial result{{.base_color = label.color,
                           .alpha = label.opacity,
                           .metallic = label.metallic,
                           .specular = 1,
                           .roughness = label.roughness,
                           .alpha_mode = kernels::AlphaMode::kMask}};
  const Shared image = converted(picture, with_clear_border);
  const vec2 pixel = 1.0F / vec2(image->size());
  result.textures.push_back({kBaseColorMap,
                             {.srgb = true,
                              .wrap_u = kernels::Wrap::kClamp,
                              .wrap_v = kernels::Wrap::kClamp,
                              .transform = {vec2(1 - 2 * pixel.x, 0), vec2(0, 1 - 2 * pixel.y), pixel}},
                             image});
  std::erase_if(translucent_, [](const auto& entry) { return entry.first.expired(); });
  const auto [translucent, is_new] = translucent_.try_emplace(picture);
  if (is_new) translucent->second = is_translucent(*picture);
  if (label.opacity == 1 && !translucent->second) return result;

  constexpr float kLiftsPerLine = 40;
  // At an angle that no row of pixels follows.
  const vec2 lines = vec2(0.85F, 0.53F * pixel.x / pixel.y) * (label.width / (kLiftsPerLine * lift));
  result.material.alpha_cutoff = kScreenCutoff;
  result.textures.push_back(
      {kOpacityMap,
       {.srgb = true, .nearest = true, .transform = {vec2(lines.x, 0), vec2(lines.y, 0), vec2(0)}},
       line_screen()});
  return result;
}

}  // namespace lucida::render
