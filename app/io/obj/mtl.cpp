#include "app/io/obj/mtl.h"

#include <algorithm>

#include "app/base/naming.h"
#include "app/io/reading/text.h"

namespace lucida::io::obj {
namespace {

struct Entry {
  PhongMaterial material;
  std::optional<float> dissolve;
  float transparency = 0;
  vec3 ambient{1};
};

PhongMap* map_named(PhongMaterial& m, const std::string& key) {
  if (key == "map_kd") return &m.diffuse_map;
  if (key == "map_ks") return &m.specular_map;
  if (key == "map_ke") return &m.emission_map;
  if (key == "map_ns") return &m.shininess_map;
  if (key == "map_d") return &m.opacity_map;
  if (key == "map_pr") return &m.roughness_map;
  if (key == "map_pm" || key == "map_refl") return &m.metallic_map;
  if (key == "map_ps") return &m.sheen_map;
  if (key == "map_bump" || key == "bump") return &m.bump_map;
  if (key == "norm" || key == "map_kn") return &m.normal_map;
  return nullptr;
}

/// Takes up to `most` numbers from the front of `text`.
std::vector<float> take_numbers(std::string_view& text, std::size_t most) {
  std::vector<float> numbers;
  for (std::string_view rest = text; numbers.size() < most; text = rest) {
    const std::optional<double> number = to_number(take_word(rest));
    if (!number) break;
    numbers.push_back(static_cast<float>(*number));
  }
  return numbers;
}

/// Options come first; the rest of the line is the file's name, spaces and all.
PhongMap parse_map(std::string_view text, const std::filesystem::path& folder) {
  PhongMap map;
  map.folder = folder;
  while (text.starts_with('-') && text.find_first_of(" \t") != std::string_view::npos) {
    const std::string option = lower_case(take_word(text));
    const std::vector<float> numbers = take_numbers(text, 3);
    if (numbers.empty()) {
      const std::string word = lower_case(take_word(text));
      if (option == "-clamp" && word == "on") map.wrap_u = map.wrap_v = kernels::Wrap::kClamp;
    } else if (option == "-bm") {
      map.strength = numbers[0];
    } else if (option == "-s" || option == "-o") {
      std::copy_n(numbers.begin(), std::min<std::size_t>(numbers.size(), 2),
                  &(option == "-s" ? map.scale : map.offset).x);
    }
  }
  if (text.size() > 2 && text.starts_with('"') && text.ends_with('"')) text = text.substr(1, text.size() - 2);
  map.reference = text;
  return map;
}

void parse_value(Entry& entry, const std::string& key, std::string_view text, const Lines& lines) {
  text = text.substr(0, text.find('#'));
  if (text.starts_with("-halo")) take_word(text);
  const auto number = [&] { return static_cast<float>(lines.number(take_word(text))); };
  const auto color = [&] {
    const float red = number();
    return text.empty() ? vec3(red) : vec3{red, number(), number()};
  };
  PhongMaterial& m = entry.material;
  if (key == "kd") m.diffuse = color();
  if (key == "ks") m.specular = color();
  if (key == "ke") m.emission = color();
  if (key == "ka") entry.ambient = color();
  if (key == "tf" || key == "kt") m.filter = color();
  if (key == "ns") m.shininess = number();
  if (key == "ni") m.ior = number();
  if (key == "d") entry.dissolve = number();
  if (key == "tr") entry.transparency = number();
  if (key == "illum") m.illumination = static_cast<int>(std::clamp(number(), 0.0F, 10.0F));
  if (key == "pr") m.roughness = number();
  if (key == "pm") m.metallic = number();
  if (key == "ps") m.sheen = color();
  if (key == "pc") m.clearcoat = number();
  if (key == "pcr") m.clearcoat_roughness = number();
  if (key == "aniso") m.anisotropy = number();
  if (key == "anisor") m.anisotropy_turns = number();
}

// Blender stores its Principled BSDF in MTL's keys: Ks is the specular level (0.5 is neutral), Ns is
// 1000 (1 - roughness)^2, and with illum 3 or 6 Ka is the metalness. Read as Phong, its default plastic would
// be half a mirror.
void undo_blender_encoding(Entry& entry) {
  PhongMaterial& m = entry.material;
  if (!m.shininess && !m.roughness) return;
  m.specular_level = 2 * average(m.specular);
  if (!m.roughness) m.roughness = 1 - std::sqrt(clamp01(*m.shininess / 1000));
  if (!m.roughness_map) m.roughness_map = m.shininess_map;
  const bool metal = m.illumination == 3 || m.illumination == 6;
  if (metal && !m.metallic) m.metallic = entry.ambient.x;
  if (m.illumination == 6 || m.illumination == 9) m.illumination = 2;  // these only say that d is below 1
}

std::vector<PhongMaterial> parse_mtl(std::string_view text, const std::filesystem::path& folder,
                                     Loading& loading) {
  std::vector<Entry> entries;
  Lines lines(text);
  std::string_view line = lines.next();
  const bool from_blender = line.starts_with("# Blender");
  for (; !line.empty(); line = lines.next()) {
    const std::string key = lower_case(take_word(line));
    if (key == "newmtl") {
      loading.add_unpacked(sizeof(Entry));
      entries.emplace_back().material.name = line;
    }
    if (entries.empty() || (key == "map_refl" && !from_blender)) continue;
    if (PhongMap* map = map_named(entries.back().material, key)) {
      *map = parse_map(line, folder);
    } else {
      parse_value(entries.back(), key, line, lines);
    }
  }

  std::vector<PhongMaterial> materials;
  for (Entry& entry : entries) {
    entry.material.opacity = entry.dissolve.value_or(1 - entry.transparency);
    if (from_blender) undo_blender_encoding(entry);
    materials.push_back(std::move(entry.material));
  }
  return materials;
}

}  // namespace

std::vector<PhongMaterial> read_mtl(const std::filesystem::path& path, Loading& loading) {
  Bytes file = loading.read(path);
  const std::string_view text = as_utf8(file);
  return naming(path.filename().string(), [&] { return parse_mtl(text, path.parent_path(), loading); });
}

}  // namespace lucida::io::obj
