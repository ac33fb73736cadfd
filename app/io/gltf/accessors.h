// Reads accessors: any component type, interleaved, normalized or sparse.
#pragma once

#include <optional>

#include "app/base/wording.h"
#include "app/io/gltf/document.h"

namespace lucida::io::gltf {

struct Elements {
  /// Numbers in each element.
  std::size_t width = 1;
  std::vector<float> values;

  std::size_t count() const { return values.size() / width; }

  /// As GLM vectors or matrices of the same width; `place` is for the message if it differs.
  template <class T>
  std::vector<T> as(const Json& place) const {
    constexpr std::size_t kBytes = sizeof(T);
    constexpr std::size_t kWidth = kBytes / sizeof(float);
    if (width != kWidth) place.fail("should have " + counted(kWidth, "number") + " an element");
    const auto* first = reinterpret_cast<const T*>(values.data());
    return {first, first + count()};
  }
};

/// Some of an accessor's elements, in rising order and within its count, or else all of them.
using Rows = std::optional<std::span<const u32>>;

/// `index` names the accessor. Throws if its buffer view does not hold that many.
u64 element_count(const Document& document, const Json& index);
Elements read_elements(const Document& document, const Json& index, const Rows& rows = {});
std::vector<u32> read_indices(const Document& document, const Json& index);

template <class T>
std::vector<T> read_accessor(const Document& document, const Json& index) {
  return read_elements(document, index).as<T>(index);
}

}  // namespace lucida::io::gltf
