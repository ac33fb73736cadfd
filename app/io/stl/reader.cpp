#include "app/io/stl/reader.h"

#include <algorithm>

#include "app/base/byte_reader.h"
#include "app/base/text.h"
#include "app/base/wording.h"
#include "app/io/phong/material.h"
#include "app/io/prepare/mesh_ops.h"
#include "app/io/prepare/recentre.h"
#include "app/io/reading/damage.h"
#include "app/io/reading/text.h"

namespace lucida::io::stl {
namespace {

constexpr u64 kCommentSize = 80;
constexpr u64 kHeaderSize = 84;
constexpr u64 kFacetSize = 50;

/// Binary files often start with "solid" too, so the two kinds are told apart by size and content.
bool is_text(std::span<const u8> file) {
  if (file.size() >= kHeaderSize &&
      file.size() == kHeaderSize + kFacetSize * ByteReader(file.subspan(kCommentSize)).read<u32>()) {
    return false;
  }
  const std::span<const u8> head = file.first(std::min<std::size_t>(file.size(), 2048));
  Bytes copy(head.begin(), head.end());
  const std::string start = lower_case(stripped(as_utf8(copy)));
  return start.starts_with("solid") && start.find("facet") != std::string::npos;
}

/// Three corners a facet.
struct Facets {
  Recentred corners;
  std::vector<vec4> colors;
};

Facets read_text(std::string_view text, Loading& loading, Asset& asset) {
  warn_of_zeros(text, "the file", asset);
  std::vector<glm::dvec3> points;
  Lines lines(text, &loading);
  int corners = 0;
  bool ended = false;
  for (std::string_view line = lines.next(); !line.empty(); line = lines.next()) {
    while (!line.empty()) {
      const std::string key = lower_case(take_word(line));
      if (key == "solid" || key == "endsolid") {
        ended = key == "endsolid";
        break;
      }
      if (key == "endloop") {
        if (corners != 3) lines.fail("a facet needs three vertices");
        loading.add_triangles(1);
        corners = 0;
      }
      if (key != "vertex") continue;
      if (++corners > 3) lines.fail("a facet needs three vertices");
      glm::dvec3& point = points.emplace_back();
      for (int axis = 0; axis < 3; ++axis) point[axis] = lines.number(take_word(line));
    }
  }
  if (corners != 0) throw Error(kCutShort);
  if (!ended) warn(asset, "the file has no endsolid line, and may be cut short");
  return {recentred(points.size(), [&points](std::size_t i) { return points[i]; })};
}

/// A facet's spare word may hold five bits a channel. Materialise marks its files with "COLOR=", puts red
/// first and clears the top bit; VisCAM puts blue first and sets it.
std::optional<vec4> facet_color(u16 word, bool materialise) {
  if (word == 0 || (word >= 0x8000) == materialise) return std::nullopt;
  const vec3 c = vec3(word & 31, (word >> 5) & 31, (word >> 10) & 31) / 31.0F;
  return materialise ? vec4(c, 1) : vec4(c.z, c.y, c.x, 1);
}

Facets read_binary(ByteReader in, Loading& loading, Asset& asset) {
  const bool materialise = as_text(in.take(kCommentSize)).find("COLOR=") != std::string_view::npos;
  const u64 count = in.read<u32>();
  if (count * kFacetSize > in.rest().size()) {
    throw Error("the file is cut short: it has " + with_commas(in.rest().size() / kFacetSize) + " of " +
                counted(count, "triangle"));
  }
  loading.add_triangles(count);
  Facets facets{recentred(3 * count, [rows = in.rest()](std::size_t i) {
    return ByteReader(rows.subspan(i / 3 * kFacetSize + (1 + i % 3) * sizeof(vec3))).read<vec3>();
  })};
  u64 zeros = 0;
  for (u64 facet = 0; facet < count; ++facet) {
    if (facet % kRowsPerReport == 0) loading.report(Loading::Stage::kParse, facet, count);
    in.take(sizeof(vec3));
    zeros += zero_tail(in.take(3 * sizeof(vec3))) == 3 * sizeof(vec3) ? 1 : 0;
    if (const std::optional<vec4> color = facet_color(in.read<u16>(), materialise)) {
      facets.colors.resize(3 * count, vec4(0.8F));
      std::fill_n(&facets.colors[3 * facet], 3, *color);
    }
  }
  if (zeros > 0)
    warn(asset, zero_fill_message("the file has " + counted(zeros, "triangle") + " of nothing but zeros"));
  decode_display_colors(facets.colors, 1);
  return facets;
}

}  // namespace

Asset read(Bytes file, Loading& loading) {
  Asset asset;
  Facets facets = is_text(file) ? read_text(as_utf8(file), loading, asset)
                                : read_binary(ByteReader(file), loading, asset);
  file = Bytes();
  kernels::Mesh soup{.positions = std::move(facets.corners.positions), .colors = std::move(facets.colors)};
  soup.triangles.resize(soup.positions.size() / 3);
  for (u32 t = 0; t < soup.triangles.size(); ++t) soup.triangles[t] = 3 * t + uvec3(0, 1, 2);

  ImageQueue images(loading);
  add_material({}, !soup.colors.empty(), images, asset);
  asset.nodes.push_back({loading.path().stem().string()});
  asset.primitives.push_back({.offset = facets.corners.offset});
  asset.meshes.push_back(std::move(soup));
  images.decode_into(asset, [](std::size_t, kernels::Mesh& mesh) { weld(mesh); });
  return asset;
}

}  // namespace lucida::io::stl
