#include "app/io/threemf/slicer_project.h"

#include "app/base/wording.h"
#include "app/io/reading/text.h"
#include "app/io/threemf/properties.h"

namespace lucida::io::threemf {
namespace {

constexpr std::size_t kMostFilaments = 256;

/// The colours in the list that follows `key`, up to `end`. An entry without one is none.
std::vector<std::optional<vec4>> color_list(std::string_view settings, std::string_view key, char separator,
                                            char end) {
  const std::size_t at = settings.find(key);
  if (at == std::string_view::npos) return {};
  std::string_view list = settings.substr(at + key.size());
  list = list.substr(0, list.find(end));
  std::vector<std::optional<vec4>> colors;
  while (!list.empty() && colors.size() < kMostFilaments) {
    const std::string_view entry = list.substr(0, list.find(separator));
    list.remove_prefix(std::min(list.size(), entry.size() + 1));
    colors.push_back(parse_color(entry.substr(std::min(entry.size(), entry.find('#')), 7)));
  }
  return colors;
}

std::vector<vec4> read_filaments(const zip::Archive& package) {
  constexpr const char* kBambu = "Metadata/project_settings.config";
  constexpr const char* kPrusa = "Metadata/Slic3r_PE.config";
  std::vector<std::optional<vec4>> colors;
  if (package.contains(kBambu)) {
    colors = color_list(as_text(package.read(kBambu)), "\"filament_colour\"", ',', ']');
  } else if (package.contains(kPrusa)) {
    const Bytes settings = package.read(kPrusa);
    colors = color_list(as_text(settings), "; filament_colour =", ';', '\n');
    const auto extruders = color_list(as_text(settings), "; extruder_colour =", ';', '\n');
    colors.resize(std::max(colors.size(), extruders.size()));
    for (std::size_t i = 0; i < extruders.size(); ++i) colors[i] = extruders[i] ? extruders[i] : colors[i];
  }
  std::vector<vec4> filaments;
  filaments.reserve(colors.size());
  for (const std::optional<vec4>& color : colors)
    filaments.push_back(color.value_or(vec4(0.8F, 0.8F, 0.8F, 1)));
  return filaments;
}

void read_role(std::string_view role, Volume& volume, Asset& asset) {
  volume.printed = role.empty() || role == "normal_part" || role == "ModelPart";
  if (role == "negative_part" || role == "NegativeVolume")
    warn(asset, "the slicer's negative volumes are not cut out of the model");
}

template <class Target>
void read_setting(const Tag& tag, Target& target) {
  if (tag.text("key") == "name") target.name = short_name(tag.text("value"));
  if (tag.text("key") == "extruder") target.extruder = tag.index("value", 0);
}

std::map<u32, SlicerObject> read_objects(const zip::Archive& package, const std::string& name,
                                         Loading& loading, Asset& asset) {
  std::map<u32, SlicerObject> objects;
  SlicerObject* object = nullptr;
  Volume* volume = nullptr;
  read_tags(name, package.read(name), loading, [&](const Tag& tag) {
    loading.add_unpacked(sizeof(SlicerObject));
    if (tag.name == "object") object = &objects[tag.index("id")];
    if (object == nullptr) return;
    if (tag.name == "part") {
      volume = &object->components.emplace_back(tag.index("id"), Volume()).second;
      read_role(tag.text("subtype"), *volume, asset);
    } else if (tag.name == "volume") {
      volume = &object->runs[tag.index("firstid")];
      volume->last_triangle = tag.index("lastid");
    } else if (tag.parent == "object") {
      read_setting(tag, *object);
    } else if (volume != nullptr && (tag.parent == "part" || tag.parent == "volume")) {
      read_setting(tag, *volume);
      if (tag.text("key") == "volume_type") read_role(tag.text("value"), *volume, asset);
      if (tag.text("key") == "modifier" && tag.text("value") == "1") volume->printed = false;
    }
  });
  return objects;
}

}  // namespace

SlicerProject read_slicer_project(const zip::Archive& package, Loading& loading, Asset& asset) {
  SlicerProject project;
  try {
    project.filaments = read_filaments(package);
    for (const char* name : {"Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config"}) {
      if (project.objects.empty() && package.contains(name))
        project.objects = read_objects(package, name, loading, asset);
    }
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    warn(asset, std::string("the slicer's settings were left out: ") + error.what());
  }
  return project;
}

}  // namespace lucida::io::threemf
