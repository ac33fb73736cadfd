// The PLY container: a header that declares tables, and their rows as text or binary numbers.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "app/io/reading/loading.h"

namespace lucida::io::ply {

enum class Type : u8 { kInt8, kUint8, kInt16, kUint16, kInt32, kUint32, kFloat32, kFloat64 };

struct Property {
  /// In lower case.
  std::string name;
  Type type = Type::kFloat32;
  bool is_list = false;
  Type length_type = Type::kUint8;
  /// Every row's values, one after another, and for a list each row's length.
  std::vector<double> values;
  std::vector<u32> lengths;
};

struct Element {
  std::string name;
  u64 count = 0;
  std::vector<Property> properties;

  /// The property with any of these names, or null.
  const Property* find(std::initializer_list<std::string_view> names, bool list = false) const;
};

struct File {
  std::vector<Element> elements;
  /// From MeshLab's "comment TextureFile".
  std::vector<std::string> textures;
  /// It has kExactComment.
  bool exact = false;

  /// Null if it is missing or has no rows.
  const Element* find(std::string_view name) const;
  bool is_cloud() const { return find("face") == nullptr && find("tristrips") == nullptr; }
};

File parse(Bytes bytes, Loading& loading);

}  // namespace lucida::io::ply
