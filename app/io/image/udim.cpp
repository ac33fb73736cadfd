#include "app/io/image/udim.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "app/base/file_bytes.h"
#include "app/base/unicode.h"
#include "kernels/core/error.h"
#include "kernels/core/format.h"
#include "kernels/exec/parallel.h"

namespace lucida::io {
namespace {

// No file's name has a slash, so these stand for the numbers in one.
constexpr std::string_view kUdimNumber = "/n";
constexpr std::string_view kColumnNumber = "/u";
constexpr std::string_view kRowNumber = "/v";

constexpr auto kTileTokens = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"<udim>", kUdimNumber},
    {"%(udim)d", kUdimNumber},
    {"_mapid_", kUdimNumber},
    {"<uvtile>", "u/u_v/v"},
    {"%(uvtile)d", "u/u_v/v"},
    {"<tile>", "_u/u_v/v"},
    {"<u>", kColumnNumber},
    {"<v>", kRowNumber},
    {"%(u)d", kColumnNumber},
    {"%(v)d", kRowNumber},
});

/// Folded, with the signs above in place of its tokens.
std::string tile_template(const std::filesystem::path& pattern) {
  std::string name = folded(pattern.filename().string());
  for (const auto& [token, meaning] : kTileTokens) {
    if (const std::size_t at = name.find(token); at != std::string::npos)
      name.replace(at, token.size(), meaning);
  }
  return name;
}

/// The column and row as the name counts them. A UDIM number counts from 1.
std::optional<ivec2> numbers_in(std::string_view name, std::string_view pattern) {
  constexpr u32 kMostTilesPerSide = 100;
  ivec2 numbers(1);
  for (std::size_t at = pattern.find('/'); at != std::string_view::npos; at = pattern.find('/')) {
    if (!name.starts_with(pattern.substr(0, at))) return std::nullopt;
    name.remove_prefix(at);
    const std::string_view sign = pattern.substr(at, 2);
    pattern.remove_prefix(at + sign.size());
    u32 number = 0;
    const auto [end, error] = std::from_chars(name.data(), name.data() + name.size(), number);
    if (error != std::errc()) return std::nullopt;
    name.remove_prefix(end - name.data());
    if (sign == kUdimNumber ? number < 1001 || number > 2000 : number > kMostTilesPerSide)
      return std::nullopt;
    if (sign == kUdimNumber) {
      numbers = ivec2((number - 1001) % 10, (number - 1001) / 10) + 1;
    } else {
      numbers[sign == kRowNumber ? 1 : 0] = static_cast<int>(number);
    }
  }
  return name == pattern ? std::optional(numbers) : std::nullopt;
}

/// Round the tiles lies a copy of their edges, and round that the value that clamping repeats.
constexpr int kAtlasMargin = 2;

struct AtlasLayout {
  /// The top left tile's place, and how many there are each way.
  ivec2 first;
  ivec2 count;
  ivec2 cell{0};

  explicit AtlasLayout(std::span<const UdimTile> tiles) {
    ivec2 low = tiles.front().place;
    ivec2 high = low;
    for (const UdimTile& tile : tiles) {
      low = glm::min(low, tile.place);
      high = glm::max(high, tile.place);
      cell = glm::max(cell, tile.image->size());
    }
    first = {low.x, high.y};
    count = high - low + 1;
    // Filtering blends neighbours over one texel, which must be a small part of a tile.
    constexpr int kLeastSide = 256;
    cell *= (kLeastSide + cell - 1) / cell;
  }

  ivec2 size() const { return count * cell + 2 * kAtlasMargin; }
  ivec2 corner(ivec2 place) const {
    return ivec2(place.x - first.x, first.y - place.y) * cell + kAtlasMargin;
  }
};

vec4 without_effect(kernels::Map slot) {
  if (slot == kernels::kNormalMap || slot == kernels::kClearcoatNormalMap) return {0.5F, 0.5F, 1, 1};
  if (slot == kernels::kAnisotropyMap) return {1, 0.5F, 1, 1};
  // Emission maps are mostly black: without one the whole surface would glow.
  return slot == kernels::kEmissionMap ? vec4(0, 0, 0, 1) : vec4(1);
}

/// A texel of the image, had it this size.
vec4 resized_value(const TextureImage& image, ivec2 size, ivec2 texel) {
  const ivec2 own = image.size();
  if (own == size) return image.value(texel.x, texel.y);
  const vec2 at = glm::max((vec2(texel) + 0.5F) * vec2(own) / vec2(size) - 0.5F, 0.0F);
  const ivec2 low(at);
  const ivec2 high = glm::min(low + 1, own - 1);
  const auto along = [&](int y) {
    return glm::mix(image.value(low.x, y), image.value(high.x, y), glm::fract(at.x));
  };
  return glm::mix(along(low.y), along(high.y), glm::fract(at.y));
}

template <class Texel>
TextureImage pasted(std::span<const UdimTile> tiles, const AtlasLayout& layout, vec4 elsewhere) {
  Texel fill{};
  set_texel(fill, elsewhere);
  Image<Texel> atlas(layout.size(), fill);
  const auto paste = [&](const UdimTile& tile, int y, int from, int to) {
    const ivec2 corner = layout.corner(tile.place);
    for (int x = from; x < to; ++x) {
      set_texel(atlas.at(corner.x + x, corner.y + y),
                resized_value(*tile.image, layout.cell, glm::clamp(ivec2(x, y), ivec2(0), layout.cell - 1)));
    }
  };
  // First the copies of the edges, which neighbours then cover.
  for (const UdimTile& tile : tiles) {
    for (const int y : {-1, layout.cell.y}) paste(tile, y, -1, layout.cell.x + 1);
    for (int y = 0; y < layout.cell.y; ++y) {
      for (const int x : {-1, layout.cell.x}) paste(tile, y, x, x + 1);
    }
  }
  for (const UdimTile& tile : tiles)
    parallel_for(layout.cell.y, [&](std::size_t y) { paste(tile, static_cast<int>(y), 0, layout.cell.x); });
  return atlas;
}

}  // namespace

bool names_tiles(const std::filesystem::path& pattern) {
  return tile_template(pattern).find('/') != std::string::npos;
}

std::vector<TileFile> matching_tiles(const std::filesystem::path& pattern,
                                     std::span<const std::filesystem::path> files) {
  const std::string wanted = tile_template(pattern);
  // Mudbox counts from 1 and ZBrush from 0. Maya writes <U> for the one and <u> for the other.
  bool from_zero = pattern.filename().string().find("<u>") != std::string::npos;
  std::map<std::pair<int, int>, std::filesystem::path> by_row;
  for (const std::filesystem::path& file : files) {
    const std::optional<ivec2> numbers = numbers_in(folded(file.filename().string()), wanted);
    if (!numbers) continue;
    by_row.try_emplace({numbers->y, numbers->x}, file);
    from_zero |= numbers->x == 0 || numbers->y == 0;
  }
  std::vector<TileFile> tiles;
  tiles.reserve(by_row.size());
  for (const auto& [at, file] : by_row)
    tiles.push_back({ivec2(at.second, at.first) - (from_zero ? 0 : 1), file});
  return tiles;
}

ivec2 atlas_size(std::span<const UdimTile> tiles) {
  constexpr ivec2 kLargest(131072, 65536);
  const ivec2 size = AtlasLayout(tiles).size();
  if (size.x > kLargest.x || size.y > kLargest.y) {
    throw Error(formatted("its tiles span {} x {} pixels, over the limit of {} x {}", size.x, size.y,
                          kLargest.x, kLargest.y));
  }
  const auto is_float = [](const UdimTile& tile) { return tile.image->is_float(); };
  if (std::ranges::any_of(tiles, is_float) && !std::ranges::all_of(tiles, is_float))
    throw Error("only some of its tiles hold floats: save them all alike");
  return size;
}

TextureImage join_tiles(std::span<const UdimTile> tiles, kernels::Map slot) {
  const vec2 size = atlas_size(tiles);
  const AtlasLayout layout(tiles);
  const UdimTile& finest =
      *std::ranges::max_element(tiles, {}, [](const UdimTile& tile) { return tile.image->texel_bytes(); });
  TextureImage atlas = std::visit(
      [&]<class Texel>(const Image<Texel>&) { return pasted<Texel>(tiles, layout, without_effect(slot)); },
      finest.image->texels);
  // A mesh's V runs down, so the square from (0, 0) to (1, 1) is tile 1001, and the next row lies above it.
  const vec2 scale = vec2(layout.cell) / size;
  atlas.to_atlas = glm::mat3x2{vec2(scale.x, 0), vec2(0, scale.y), vec2(layout.corner({0, 0})) / size};
  return atlas;
}

}  // namespace lucida::io
