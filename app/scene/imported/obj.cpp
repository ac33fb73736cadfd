// OBJ files. assimp tells statements apart by their first letter and skips what it cannot read, so it is
// given only checked geometry, with each material's name replaced by a number.
#include <algorithm>
#include <array>
#include <charconv>

#include "app/scene/choices.h"
#include "app/scene/imported/importer.h"
#include "app/scene/imported/mtl.h"
#include "app/scene/imported/reader.h"
#include "app/scene/references.h"
#include "app/scene/text.h"

namespace lucida::imported {
namespace {

/// For a file that asks for smoothing with "s": groups are not told apart, so sharp corners must stay sharp.
constexpr float kSmoothingGroupCrease = 65;

constexpr auto kHarmless = std::to_array<std::string_view>(
    {"vp", "mg", "lod", "bevel", "c_interp", "d_interp", "shadow_obj", "trace_obj", "usemap", "maplib"});

/// A name may hold spaces, and a line may list several names, with "\ " for a space in one.
std::vector<std::string> library_names(std::string_view text, const std::filesystem::path& folder) {
  if (find_reference(folder, std::string(text))) return {std::string(text)};
  std::vector<std::string> names(1);
  bool in_quote = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      in_quote = !in_quote;
    } else if (text.substr(i).starts_with("\\ ")) {
      names.back() += text[++i];
    } else if (text[i] <= ' ' && text[i] > 0 && !in_quote && lower_case(names.back()).ends_with(".mtl")) {
      names.emplace_back();
    } else if (text[i] != ' ' || !names.back().empty()) {
      names.back() += text[i];
    }
  }
  return names;
}

class ObjReader {
 public:
  ObjReader(std::string_view text, std::filesystem::path path) : lines_(text), path_(std::move(path)) {
    geometry_.reserve(text.size() + 32);
  }

  Scene read(const LoadOptions& options) {
    std::string joined;
    for (std::string_view line = lines_.next(); !line.empty(); line = lines_.next()) {
      if (line.starts_with('#')) continue;
      if (line.ends_with('\\')) {
        joined.append(line.substr(0, line.size() - 1)).push_back(' ');
        continue;
      }
      read_statement(joined.empty() ? line : joined.append(line));
      joined.clear();
    }
    if (!has_faces_) return std::move(scene_);

    Import import{as_bytes(geometry_), "obj", path_.parent_path(), crease_};
    import.materials = used_materials();
    return import_scene(import, options, std::move(scene_));
  }

 private:
  void read_statement(std::string_view text) {
    const std::string key = lower_case(take_word(text));
    if (key == "v" || key == "vt" || key == "vn") {
      read_vertex(key, text.substr(0, text.find('#')));
    } else if (key == "f") {
      read_face(text.substr(0, text.find('#')));
    } else if (key == "o" || key == "g") {
      geometry_.append("g ").append(text.empty() ? "default" : text.substr(0, 200)).append("\n");
    } else if (key == "usemtl") {
      const auto entry = material_numbers_.try_emplace(std::string(text), material_numbers_.size()).first;
      material_ = entry->second;
    } else if (key == "mtllib") {
      for (const std::string& name : library_names(text, path_.parent_path())) read_library(name);
    } else if (key == "s") {
      const bool off = lower_case(text) == "off" || text == "0";
      if (crease_ != kSmoothingGroupCrease) crease_ = off ? 0 : kSmoothingGroupCrease;
    } else if (key == "l" || key == "p") {
      warn(scene_, "points and lines are not drawn");
    } else if (std::ranges::find(kHarmless, key) == kHarmless.end() && !met_unknown_) {
      met_unknown_ = true;
      warn(scene_, "unknown statements were ignored, the first being " + in_quotes(key));
    }
  }

  void read_vertex(const std::string& key, std::string_view text) {
    const std::size_t kind = key == "v" ? 0 : key == "vt" ? 1 : 2;
    std::array<std::string_view, 7> words;
    std::size_t count = 0;
    while (count < words.size() && !(words[count] = take_word(text)).empty()) ++count;
    if (kind == 1 && count == 1) words[count++] = "0";
    // After a position come a weight, which only curves use, or a colour.
    const std::size_t kept = kind == 1 ? 2 : kind == 0 && count >= 6 ? 6 : 3;
    geometry_ += key;
    for (std::size_t i = 0; i < kept; ++i) {
      // Exporters do write "nan" for the normals and UVs of degenerate faces.
      const bool unusable = kind > 0 && !words[i].empty() && !to_number(words[i]);
      geometry_.append(" ").append(to_text(unusable ? 0 : lines_.number(words[i])));
      if (unusable) warn(scene_, "some normals or texture coordinates are not numbers, and were replaced");
    }
    geometry_ += '\n';
    ++counts_[kind];
  }

  void read_face(std::string_view text) {
    if (material_ != written_material_) geometry_ += "usemtl " + std::to_string(material_) + "\n";
    written_material_ = material_;
    geometry_ += 'f';
    int corners = 0;
    for (std::string_view corner = take_word(text); !corner.empty(); corner = take_word(text), ++corners) {
      write_corner(corner);
    }
    if (corners < 3) lines_.fail("a face needs at least three corners");
    geometry_ += '\n';
    has_faces_ = true;
  }

  /// "position/uv/normal", where the last two may be left out and a negative index counts back.
  void write_corner(const std::string_view corner) {
    constexpr std::array kNames = {"vertex", "texture coordinate", "normal"};
    std::string_view rest = corner;
    geometry_ += ' ';
    for (std::size_t kind = 0; kind < 3 && !rest.empty(); ++kind) {
      const std::string_view field = rest.substr(0, rest.find('/'));
      rest.remove_prefix(std::min(rest.size(), field.size() + 1));
      // Some exporters index attributes that they never write.
      if (kind > 0 && (field.empty() || counts_[kind] == 0)) {
        if (kind == 1 && !rest.empty() && counts_[2] > 0) geometry_ += '/';
        continue;
      }
      std::int64_t index = 0;
      if (std::from_chars(field.data(), field.data() + field.size(), index).ptr !=
          field.data() + field.size()) {
        lines_.fail(in_quotes(corner) + " is not a face's corner");
      }
      if (index < 0) index += counts_[kind] + 1;
      if (index < 1 || index > counts_[kind]) {
        lines_.fail(std::string("there is no ") + kNames[kind] + " " + std::string(field) +
                    " before this face");
      }
      if (kind > 0) geometry_ += '/';
      geometry_ += std::to_string(index);
    }
  }

  void read_library(const std::string& name) {
    std::optional<std::filesystem::path> path = find_reference(path_.parent_path(), name);
    if (!path) {
      warn(scene_, "the material library \"" + name + "\" was not found");
      // People rename the pair of files and leave the reference as it was.
      path = find_reference(path_.parent_path(), path_.stem().string() + ".mtl");
      if (!path) return;
    }
    for (ClassicMaterial& material : read_mtl(*path))
      library_.try_emplace(material.name, std::move(material));
  }

  std::map<std::string, ClassicMaterial> used_materials() {
    std::map<std::string, ClassicMaterial> by_number;
    for (const auto& [name, number] : material_numbers_) {
      auto found = library_.find(name);
      if (found == library_.end()) {
        found =
            std::ranges::find(library_, lower_case(name), [](const auto& e) { return lower_case(e.first); });
      }
      const bool unnamed = name.empty() || name == "(null)" || name == "None";
      if (found == library_.end() && !unnamed)
        warn(scene_, "the material " + in_quotes(name) + " is not defined");
      by_number[std::to_string(number)] = found == library_.end() ? ClassicMaterial{name} : found->second;
    }
    return by_number;
  }

  Lines lines_;
  std::filesystem::path path_;
  Scene scene_;
  std::string geometry_;
  /// Of positions, UVs and normals so far.
  std::array<std::int64_t, 3> counts_{};
  std::map<std::string, ClassicMaterial> library_;
  std::map<std::string, std::size_t> material_numbers_{{"", 0}};
  std::size_t material_ = 0;
  std::size_t written_material_ = kNone;
  float crease_ = kDefaultCrease;
  bool has_faces_ = false;
  bool met_unknown_ = false;
};

}  // namespace

Scene read_obj(std::span<const u8> file, const std::filesystem::path& path, const LoadOptions& options) {
  const std::string text = to_utf8(file);
  return ObjReader(text, path).read(options);
}

}  // namespace lucida::imported
