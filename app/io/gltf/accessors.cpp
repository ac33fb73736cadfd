#include "app/io/gltf/accessors.h"

#include <algorithm>

namespace lucida::io::gltf {
namespace {

/// An accessor without a buffer view is all zeros, so no file size limits it.
constexpr u64 kMaxImplicitValues = u64{1} << 26U;

struct Layout {
  Json component_type;
  std::size_t width = 1;
  bool normalized = false;
};

std::size_t width_of(const Json& type) {
  const std::string name = type.text();
  if (name == "SCALAR") return 1;
  if (name == "VEC2" || name == "VEC3" || name == "VEC4") return name.back() - '0';
  if (name != "MAT4") type.fail("should be SCALAR, VEC2, VEC3, VEC4 or MAT4");
  return 16;
}

Layout layout_of(const Json& accessor) {
  return {accessor["componentType"], width_of(accessor["type"]), accessor["normalized"].boolean(false)};
}

struct Strided {
  std::span<const u8> bytes;
  u64 stride = 0;
};

/// `owner` has the bufferView and byteOffset: an accessor, or the indices or values of a sparse one.
Strided locate(const Document& document, const Json& owner, const Layout& layout, u64 count) {
  const u64 type = layout.component_type.integer();
  if (type < 5120 || type > 5126 || type == 5124)
    layout.component_type.fail("cannot be " + std::to_string(type));
  const u64 size = layout.width * (type < 5122 ? 1 : type < 5124 ? 2 : 4);
  const std::span<const u8> view = document.view(owner["bufferView"]);
  const Json stride_field = owner["bufferView"].element_of(document["bufferViews"])["byteStride"];
  const u64 stride = stride_field.integer(0) == 0 ? size : stride_field.integer();
  if (stride < size || stride > 256) stride_field.fail("does not suit " + owner.place());
  const u64 offset = owner["byteOffset"].integer(0);
  if (count == 0) return {};
  if (offset + (count - 1) * stride + size > view.size())
    owner.fail("reaches past the end of its buffer view");
  return {view.subspan(offset), stride};
}

u64 checked_count(const Document& document, const Json& accessor) {
  const u64 count = accessor["count"].integer();
  const Layout layout = layout_of(accessor);
  if (accessor["bufferView"]) {
    locate(document, accessor, layout, count);
  } else if (count * layout.width > kMaxImplicitValues) {
    accessor["count"].fail("is too large");
  }
  if (count >= kNone) accessor["count"].fail("is too large");
  return count;
}

template <class Out>
std::vector<Out> allocate(const Document& document, u64 count) {
  document.loading().add_unpacked(count * sizeof(Out));
  return std::vector<Out>(count);
}

template <class Stored, class Out>
std::vector<Out> unpack(const Document& document, const Json& owner, const Layout& layout, u64 count,
                        const Rows& rows) {
  const auto [bytes, stride] = locate(document, owner, layout, count);
  const std::size_t wanted = rows ? rows->size() : count;
  std::vector<Out> values = allocate<Out>(document, wanted * layout.width);
  for (std::size_t i = 0; i < wanted; ++i) {
    const u8* element = &bytes[(rows ? (*rows)[i] : i) * stride];
    for (std::size_t c = 0; c < layout.width; ++c) {
      Stored stored;
      std::memcpy(&stored, element + c * sizeof stored, sizeof stored);
      values[i * layout.width + c] = static_cast<Out>(+stored);
    }
  }
  if constexpr (std::is_integral_v<Stored> && std::is_floating_point_v<Out>) {
    if (layout.normalized) {
      for (Out& value : values)
        value = std::max(value / static_cast<Out>(std::numeric_limits<Stored>::max()), -1.0F);
    }
  }
  return values;
}

template <class Out>
std::vector<Out> read_dense(const Document& document, const Json& owner, const Layout& layout, u64 count,
                            const Rows& rows = {}) {
  const u64 type = layout.component_type.integer();
  if (type == 5121) return unpack<u8, Out>(document, owner, layout, count, rows);
  if (type == 5123) return unpack<u16, Out>(document, owner, layout, count, rows);
  if (type == 5125) return unpack<u32, Out>(document, owner, layout, count, rows);
  if constexpr (std::is_floating_point_v<Out>) {
    if (type == 5120) return unpack<std::int8_t, Out>(document, owner, layout, count, rows);
    if (type == 5122) return unpack<std::int16_t, Out>(document, owner, layout, count, rows);
    if (type == 5126) return unpack<float, Out>(document, owner, layout, count, rows);
  }
  layout.component_type.fail("cannot be " + std::to_string(type) + " here");
}

template <class Out>
std::vector<Out> read_values(const Document& document, const Json& accessor, const Rows& rows) {
  const Layout layout = layout_of(accessor);
  const u64 count = checked_count(document, accessor);
  std::vector<Out> values = accessor["bufferView"]
                                ? read_dense<Out>(document, accessor, layout, count, rows)
                                : allocate<Out>(document, (rows ? rows->size() : count) * layout.width);

  if (const Json sparse = accessor["sparse"]) {
    const u64 changes = sparse["count"].integer();
    const auto where =
        read_dense<u32>(document, sparse["indices"], {sparse["indices"]["componentType"]}, changes);
    const auto what = read_dense<Out>(document, sparse["values"], layout, changes);
    for (std::size_t i = 0; i < changes; ++i) {
      if (where[i] >= count) sparse["indices"].fail("names an element past the end of its accessor");
      const std::size_t row = rows ? std::ranges::lower_bound(*rows, where[i]) - rows->begin() : where[i];
      if (rows && (row == rows->size() || (*rows)[row] != where[i])) continue;
      std::copy_n(&what[i * layout.width], layout.width, &values[row * layout.width]);
    }
  }
  return values;
}

}  // namespace

u64 element_count(const Document& document, const Json& index) {
  return checked_count(document, index.element_of(document["accessors"]));
}

Elements read_elements(const Document& document, const Json& index, const Rows& rows) {
  const Json accessor = index.element_of(document["accessors"]);
  return {width_of(accessor["type"]), read_values<float>(document, accessor, rows)};
}

std::vector<u32> read_indices(const Document& document, const Json& index) {
  const Json accessor = index.element_of(document["accessors"]);
  if (width_of(accessor["type"]) != 1) accessor["type"].fail("should be SCALAR for indices");
  return read_values<u32>(document, accessor, {});
}

}  // namespace lucida::io::gltf
