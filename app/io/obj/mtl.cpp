#include "app/io/obj/mtl.h"

#include <algorithm>
#include <array>

#include "app/base/naming.h"
#include "app/base/text.h"
#include "app/base/wording.h"
#include "app/io/obj/exporters.h"
#include "app/io/reading/damage.h"
#include "app/io/reading/text.h"

namespace lucida::io::obj {
namespace {

/// Ambient light and the like have no part in a path tracer's picture.
constexpr auto kWithoutEffect = std::to_array<std::string_view>({"map_ka", "map_aat", "sharpness"});
constexpr auto kMapOptions = std::to_array<std::string_view>(
    {"-blendu", "-blendv", "-bm", "-boost", "-cc", "-clamp", "-imfchan", "-mm", "-o", "-s", "-t", "-texres"});

PhongMap* map_named(PhongMaterial& m, const std::string& key, Exporter exporter) {
  if (key == "map_kd") return &m.diffuse_map;
  if (key == "map_ks") return &m.specular_map;
  if (key == "map_ke") return &m.emission_map;
  if (key == "map_ns") return &m.shininess_map;
  if (key == "map_d") return &m.opacity_map;
  if (key == "map_pr") return &m.roughness_map;
  if (key == "map_pm" || (key == "map_refl" && exporter == Exporter::kBlender)) return &m.metallic_map;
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

MapChannel channel_named(std::string_view word) {
  // In the order of MapChannel. The matte is alpha; "z", for depth, is in no picture that is read.
  constexpr std::string_view kLetters = "rgbml";
  const std::size_t index = word == "a" ? kLetters.find('m') : kLetters.find(word);
  return word.size() == 1 && index < kLetters.size() ? static_cast<MapChannel>(index) : MapChannel::kUsual;
}

/// Takes the options from the front of `text`.
void take_options(std::string_view& text, PhongMap& map, Asset& asset) {
  while (text.starts_with('-') && text.find_first_of(" \t") != std::string_view::npos) {
    const std::string option = lower_case(take_word(text));
    const std::vector<float> numbers = take_numbers(text, option == "-bm" ? 1 : option == "-mm" ? 2 : 3);
    if (numbers.empty()) {
      const std::string word = lower_case(take_word(text));
      if (option == "-clamp" && word == "on") map.wrap_u = map.wrap_v = kernels::Wrap::kClamp;
      if (option == "-imfchan") map.channel = channel_named(word);
    } else if (option == "-bm") {
      map.strength = numbers[0];
    } else if (option == "-s" || option == "-o") {
      std::copy_n(numbers.begin(), std::min<std::size_t>(numbers.size(), 2),
                  &(option == "-s" ? map.scale : map.offset).x);
    } else if (option == "-mm" && numbers != std::vector<float>{0, 1}) {
      warn(asset, "the MTL option \"-mm\" was ignored");
    }
  }
}

/// Where the options or the comment start that follow a file's extension; the size if there are none.
std::size_t end_of_name(std::string_view text) {
  for (std::size_t at = text.find('.'); at < text.size(); at = text.find_first_of(" \t", at + 1)) {
    const std::string_view rest = text.substr(at + 1);
    const std::string word = lower_case(rest.substr(0, rest.find_first_of(" \t")));
    if (text[at] != '.' && (word == "#" || std::ranges::count(kMapOptions, word) > 0)) return at;
  }
  return text.size();
}

/// The file's name may hold spaces. Options come before it, but Maya writes them after.
PhongMap parse_map(std::string_view text, const std::filesystem::path& folder, Asset& asset) {
  PhongMap map;
  map.folder = folder;
  take_options(text, map, asset);
  const std::size_t end = end_of_name(text);
  std::string_view after = stripped(text.substr(end));
  take_options(after, map, asset);
  text = stripped(text.substr(0, end));
  if (text.size() > 2 && text.starts_with('"') && text.ends_with('"')) text = text.substr(1, text.size() - 2);
  map.reference = text;
  return map;
}

/// One number is grey. "xyz" gives CIE XYZ, where equal numbers are grey too.
vec3 parse_color(std::string_view text, const Lines& lines) {
  std::string_view numbers = text;
  const bool xyz = lower_case(take_word(numbers)) == "xyz";
  if (!xyz) numbers = text;
  vec3 color(static_cast<float>(lines.number(take_word(numbers))));
  for (int c = 1; c < 3 && !numbers.empty(); ++c)
    color[c] = static_cast<float>(lines.number(take_word(numbers)));
  if (!xyz) return color;
  color = clamp(color, 0.0F, 1e30F);
  // To Rec. 709, with each row scaled to sum to 1.
  return {dot(color, {2.6897F, -1.2759F, -0.4138F}), dot(color, {-1.0221F, 1.9783F, 0.0438F}),
          dot(color, {0.0612F, -0.2245F, 1.1633F})};
}

/// Returns false for a statement that it does not use.
bool parse_value(MtlEntry& entry, const std::string& key, std::string_view text, const Lines& lines) {
  text = text.substr(0, text.find('#'));
  const std::string form = lower_case(text.substr(0, 8));
  if (form == "spectral") return false;
  if (form.starts_with("-halo")) take_word(text);
  const auto number = [&] { return static_cast<float>(lines.number(take_word(text))); };
  const auto color = [&] { return parse_color(text, lines); };
  const auto set = [&key](std::string_view name, auto& field, const auto& value) {
    if (key == name) field = value();
    return key == name;
  };
  const auto model = [&] { return static_cast<int>(std::clamp(number(), 0.0F, 10.0F)); };
  PhongMaterial& m = entry.material;
  return set("kd", m.diffuse, color) || set("ks", m.specular, color) || set("ke", m.emission, color) ||
         set("ka", entry.ambient, color) || set("tf", entry.filter, color) ||
         set("kt", entry.filter, color) || set("ns", m.shininess, number) || set("ni", m.ior, number) ||
         set("d", entry.dissolve, number) || set("tr", entry.transparency, number) ||
         set("illum", m.illumination, model) || set("pr", m.roughness, number) ||
         set("pm", m.metallic, number) || set("ps", m.sheen, color) || set("pc", m.clearcoat, number) ||
         set("pcr", m.clearcoat_roughness, number) || set("aniso", m.anisotropy, number) ||
         set("anisor", m.anisotropy_turns, number);
}

std::vector<PhongMaterial> parse_mtl(std::string_view text, const std::filesystem::path& folder,
                                     Loading& loading, Asset& asset) {
  std::vector<MtlEntry> entries;
  std::string joined;
  Lines lines(text);
  std::string_view line = lines.next();
  const Exporter exporter = exporter_of(line);
  for (; !line.empty(); line = lines.next()) {
    const std::string key = lower_case(take_word(line));
    if (key == "newmtl") {
      loading.add_unpacked(sizeof(MtlEntry));
      entries.emplace_back().material.name = line;
    }
    if (entries.empty() || key == "newmtl" || key.starts_with('#')) continue;
    MtlEntry& entry = entries.back();
    if (entry.opening.size() < 16) entry.opening += key;
    PhongMap* map = map_named(entry.material, key, exporter);
    // A map's line may end in a folder's name.
    for (joined = line;
         joined.ends_with(map != nullptr ? " \\" : "\\") && joined.find('#') == std::string::npos;
         joined += lines.next())
      joined.back() = ' ';
    if (map != nullptr) {
      *map = parse_map(stripped(joined), folder, asset);
    } else if (!parse_value(entry, key, stripped(joined), lines) &&
               std::ranges::count(kWithoutEffect, key) == 0) {
      const bool spectral = lower_case(joined.substr(0, 8)) == "spectral";
      warn(asset, "the MTL statement " + in_quotes(spectral ? key + " spectral" : key) + " was ignored");
    }
  }

  std::vector<PhongMaterial> materials;
  materials.reserve(entries.size());
  for (MtlEntry& entry : entries) materials.push_back(as_meant(std::move(entry), exporter));
  return materials;
}

}  // namespace

std::vector<PhongMaterial> read_mtl(const std::filesystem::path& path, Loading& loading, Asset& asset) {
  Bytes file = loading.read(path);
  const std::string_view text = as_utf8(file);
  warn_of_zeros(text, path.filename().string(), asset);
  return naming(path.filename().string(),
                [&] { return parse_mtl(text, path.parent_path(), loading, asset); });
}

}  // namespace lucida::io::obj
