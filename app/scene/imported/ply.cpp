// PLY files. assimp trusts the header's counts, fills missing data with zeros and needs the vertices first,
// so the elements are measured and put in order here.
#include <algorithm>

#include "app/image/byte_reader.h"
#include "app/scene/imported/importer.h"
#include "app/scene/imported/reader.h"
#include "app/scene/imported/text.h"

namespace lucida::imported {
namespace {

struct Property {
  /// Bytes in a value, and in a list's count; 0 if it is no list.
  std::size_t size = 0;
  std::size_t count_size = 0;
};

struct Element {
  std::string name;
  u64 count = 0;
  std::vector<Property> properties;
  /// Its lines of the header, and its part of the body.
  std::string declaration;
  std::string data;
};

struct Header {
  std::string format;
  std::string texture;
  std::vector<Element> elements;
};

std::size_t type_size(const std::string& type, const Lines& lines) {
  if (type == "char" || type == "uchar" || type == "int8" || type == "uint8") return 1;
  if (type == "short" || type == "ushort" || type == "int16" || type == "uint16") return 2;
  if (type == "int" || type == "uint" || type == "int32" || type == "uint32") return 4;
  if (type == "float" || type == "float32") return 4;
  if (type != "double" && type != "float64") lines.fail(in_quotes(type) + " is not a PLY type");
  return 8;
}

u64 to_count(std::string_view word, const Lines& lines) {
  const double count = lines.number(word);
  if (count < 0 || count > 0x1p31 || count != std::floor(count))
    lines.fail(in_quotes(word) + " is not a count");
  return static_cast<u64>(count);
}

void read_property(std::string_view text, const Lines& lines, Element& element) {
  std::vector<std::string> words;
  while (!text.empty()) words.push_back(lower_case(take_word(text)));
  const bool list = !words.empty() && words[0] == "list";
  if (words.size() < (list ? 4U : 2U)) lines.fail("a property needs a type and a name");
  element.properties.push_back(
      {type_size(words[list ? 2 : 0], lines), list ? type_size(words[1], lines) : 0});
  element.declaration += "property";
  for (const std::string& word : words) element.declaration += " " + word;
  element.declaration += '\n';
}

Header read_header(Lines& lines) {
  if (lower_case(lines.next()) != "ply") throw Error("not a PLY file: the first line should be \"ply\"");
  Header header;
  for (std::string_view line = lines.next(); !line.empty(); line = lines.next()) {
    const std::string key = lower_case(take_word(line));
    if (key == "end_header") return header;
    if (key == "format") {
      header.format = lower_case(take_word(line));
    } else if (key == "element") {
      Element& element = header.elements.emplace_back();
      element.name = lower_case(take_word(line));
      element.count = to_count(take_word(line), lines);
      element.declaration = "element " + element.name + " " + std::to_string(element.count) + "\n";
    } else if (key == "property" && !header.elements.empty()) {
      read_property(line, lines, header.elements.back());
    } else if (key == "comment" && lower_case(take_word(line)) == "texturefile") {
      header.texture = line;
    }
  }
  throw Error("the PLY header has no end_header line");
}

void read_text_element(Lines& lines, Element& element) {
  for (u64 i = 0; i < element.count; ++i) {
    std::string_view line = lines.next();
    if (line.empty()) {
      throw Error("the file is cut short: it has " + std::to_string(i) + " of " +
                  std::to_string(element.count) + " " + in_quotes(element.name) + " lines");
    }
    const auto copy_word = [&] {
      const std::string_view word = take_word(line);
      const double value = lower_case(word).ends_with("nan") ? std::nan("") : lines.number(word);
      // Indices must keep every digit.
      const bool whole = value == std::floor(value) && std::abs(value) < 0x1p32;
      element.data.append(whole ? std::to_string(std::llround(value)) : to_text(value)).push_back(' ');
      return word;
    };
    for (const Property& property : element.properties) {
      const std::string_view first = copy_word();
      for (u64 left = property.count_size > 0 ? to_count(first, lines) : 0; left > 0; --left) copy_word();
    }
    if (!line.empty()) lines.fail("more numbers than the header declares for " + in_quotes(element.name));
    element.data.back() = '\n';
  }
}

void read_binary_element(ByteReader& in, bool big_endian, Element& element) {
  const std::span<const u8> start = in.rest();
  for (u64 i = 0; i < element.count; ++i) {
    for (const Property& property : element.properties) {
      const std::span<const u8> bytes = in.take(property.count_size);
      u64 count = bytes.empty() ? 1 : 0;
      for (std::size_t b = 0; b < bytes.size(); ++b)
        count = count << 8U | bytes[big_endian ? b : bytes.size() - 1 - b];
      in.require(count);
      in.take(count * property.size);
    }
  }
  element.data = as_text(start.first(start.size() - in.rest().size()));
}

}  // namespace

Scene read_ply(std::span<const u8> file, const std::filesystem::path& path, const LoadOptions& options) {
  const std::string text = to_utf8(file);
  Lines lines(text);
  Header header = read_header(lines);
  const bool big_endian = header.format == "binary_big_endian";
  const bool binary = big_endian || header.format == "binary_little_endian";
  if (!binary && header.format != "ascii") throw Error(in_quotes(header.format) + " is not a PLY format");

  std::erase_if(header.elements, [](const Element& e) { return e.properties.empty() || e.count == 0; });
  ByteReader body(as_bytes(lines.rest()));
  for (Element& element : header.elements) {
    if (binary) {
      read_binary_element(body, big_endian, element);
    } else {
      read_text_element(lines, element);
    }
  }
  if (!binary && !lines.next().empty()) lines.fail("more lines than the header declares");

  const auto vertices = std::ranges::find(header.elements, "vertex", &Element::name);
  const auto faces = std::ranges::find(header.elements, "face", &Element::name);
  if (vertices == header.elements.end() || faces == header.elements.end()) {
    throw Error("the PLY has no faces (point clouds and triangle strips are not drawn)");
  }
  const std::string tidy = "ply\nformat " + header.format + " 1.0\n" + vertices->declaration +
                           faces->declaration + "end_header\n" + vertices->data + faces->data;
  Import import{as_bytes(tidy), "ply", path.parent_path(), kDefaultCrease};
  import.fallback.diffuse_map = {header.texture, path.parent_path()};
  return import_scene(import, options, {});
}

}  // namespace lucida::imported
