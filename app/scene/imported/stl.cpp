// STL files. Binary ones often start with "solid" too, so the two kinds are told apart by size and content.
#include "app/image/byte_reader.h"
#include "app/scene/imported/importer.h"
#include "app/scene/imported/reader.h"
#include "app/scene/text.h"

namespace lucida::imported {
namespace {

constexpr u64 kHeaderSize = 84;
constexpr u64 kFacetSize = 50;

u64 binary_size(std::span<const u8> file) {
  return file.size() < kHeaderSize ? kHeaderSize
                                   : kHeaderSize + kFacetSize * ByteReader(file.subspan(80)).read<u32>();
}

/// The vertices alone, checked, in the spelling that assimp expects.
std::string tidy_text(std::string_view text) {
  std::string tidy = "solid model\n";
  Lines lines(text);
  int corners = 0;
  for (std::string_view line = lines.next(); !line.empty(); line = lines.next()) {
    while (!line.empty()) {
      const std::string key = lower_case(take_word(line));
      if (key == "solid" || key == "endsolid") break;
      if (key == "endloop") {
        if (corners != 3) lines.fail("a facet needs three vertices");
        tidy += "endloop\nendfacet\n";
        corners = 0;
      }
      if (key != "vertex") continue;
      tidy += corners++ == 0 ? "facet normal 0 0 0\nouter loop\nvertex" : "vertex";
      for (int axis = 0; axis < 3; ++axis) tidy += " " + to_text(lines.number(take_word(line)));
      tidy += '\n';
    }
  }
  if (corners != 0) throw Error("the file is cut short");
  return tidy + "endsolid model\n";
}

}  // namespace

Scene read_stl(std::span<const u8> file, const std::filesystem::path& path, const LoadOptions& options) {
  std::string text;
  if (binary_size(file) != file.size()) {
    text = to_utf8(file);
    const std::string start = lower_case(trimmed(std::string_view(text).substr(0, 1024)));
    const bool is_text = start.starts_with("solid") && start.find("facet") != std::string::npos;
    text = is_text ? tidy_text(text) : "";
  }
  Import import{text.empty() ? ByteReader(file).take(binary_size(file)) : as_bytes(text), "stl",
                path.parent_path()};
  import.keep_normals = false;
  return import_scene(import, options, {});
}

}  // namespace lucida::imported
