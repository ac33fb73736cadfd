#include "app/scene/gltf/accessors.h"

#include <algorithm>

namespace lucida::gltf {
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

template <class Stored, class Out>
std::vector<Out> unpack(const Document& document, const Json& owner, const Layout& layout, u64 count) {
  const std::span<const u8> view = document.view(owner["bufferView"]);
  const Json stride_field = owner["bufferView"].element_of(document["bufferViews"])["byteStride"];
  const u64 size = layout.width * sizeof(Stored);
  const u64 stride = stride_field.integer(0) == 0 ? size : stride_field.integer();
  if (stride < size || stride > 256) stride_field.fail("does not suit " + owner.place());
  const u64 offset = owner["byteOffset"].integer(0);
  if (count > 0 && offset + (count - 1) * stride + size > view.size()) {
    owner.fail("reaches past the end of its buffer view");
  }

  std::vector<Out> values(count * layout.width);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t c = 0; c < layout.width; ++c) {
      Stored stored;
      std::memcpy(&stored, &view[offset + i * stride + c * sizeof stored], sizeof stored);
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

/// `owner` has the bufferView and byteOffset: an accessor, or the indices or values of a sparse one.
template <class Out>
std::vector<Out> read_dense(const Document& document, const Json& owner, const Layout& layout, u64 count) {
  const u64 type = layout.component_type.integer();
  if (type == 5121) return unpack<u8, Out>(document, owner, layout, count);
  if (type == 5123) return unpack<u16, Out>(document, owner, layout, count);
  if (type == 5125) return unpack<u32, Out>(document, owner, layout, count);
  if constexpr (std::is_floating_point_v<Out>) {
    if (type == 5120) return unpack<std::int8_t, Out>(document, owner, layout, count);
    if (type == 5122) return unpack<std::int16_t, Out>(document, owner, layout, count);
    if (type == 5126) return unpack<float, Out>(document, owner, layout, count);
  }
  layout.component_type.fail("cannot be " + std::to_string(type) + " here");
}

template <class Out>
std::vector<Out> read_values(const Document& document, const Json& accessor) {
  const Layout layout{accessor["componentType"], width_of(accessor["type"]),
                      accessor["normalized"].boolean(false)};
  const u64 count = accessor["count"].integer();
  std::vector<Out> values;
  if (accessor["bufferView"]) {
    values = read_dense<Out>(document, accessor, layout, count);
  } else {
    if (count * layout.width > kMaxImplicitValues) accessor["count"].fail("is too large");
    values.resize(count * layout.width);
  }

  if (const Json sparse = accessor["sparse"]) {
    const u64 changes = sparse["count"].integer();
    const auto where =
        read_dense<u32>(document, sparse["indices"], {sparse["indices"]["componentType"]}, changes);
    const auto what = read_dense<Out>(document, sparse["values"], layout, changes);
    for (std::size_t i = 0; i < changes; ++i) {
      if (where[i] >= count) sparse["indices"].fail("names an element past the end of its accessor");
      std::copy_n(&what[i * layout.width], layout.width, &values[where[i] * layout.width]);
    }
  }
  return values;
}

}  // namespace

Elements read_elements(const Document& document, const Json& index) {
  const Json accessor = index.element_of(document["accessors"]);
  return {width_of(accessor["type"]), read_values<float>(document, accessor)};
}

std::vector<u32> read_indices(const Document& document, const Json& index) {
  const Json accessor = index.element_of(document["accessors"]);
  if (width_of(accessor["type"]) != 1) accessor["type"].fail("should be SCALAR for indices");
  return read_values<u32>(document, accessor);
}

}  // namespace lucida::gltf
