#include "app/io/obj/libraries.h"

#include "app/base/text.h"
#include "app/base/wording.h"
#include "app/io/obj/mtl.h"
#include "app/io/reading/references.h"
#include "app/io/reading/text.h"

namespace lucida::io::obj {
namespace {

namespace fs = std::filesystem;

bool is_whole_name(std::string_view name) {
  return name.size() >= 4 && lower_case(name.substr(name.size() - 4)) == ".mtl";
}

/// A name may hold spaces, and a line may list several names, with "\ " for a space in one.
std::vector<std::string> split_names(std::string_view text, const fs::path& folder, const FileTree& tree) {
  if (find_reference(folder, std::string(text), tree)) return {std::string(text)};
  std::vector<std::string> names(1);
  bool in_quote = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"') {
      in_quote = !in_quote;
    } else if (text.substr(i).starts_with("\\ ")) {
      names.back() += text[++i];
    } else if (is_space(text[i]) && !in_quote && is_whole_name(names.back())) {
      names.emplace_back();
    } else if (text[i] != ' ' || !names.back().empty()) {
      names.back() += text[i];
    }
  }
  return names;
}

}  // namespace

std::vector<fs::path> library_files(const fs::path& obj) {
  const fs::path folder = obj.parent_path();
  Bytes file = read_file(obj);
  Lines lines(as_utf8(file));
  std::vector<fs::path> files;
  for (std::string_view line = lines.next(); !line.empty(); line = lines.next()) {
    if (lower_case(take_word(line)) != "mtllib") continue;
    for (const std::string& name : split_names(line, folder, disk())) {
      if (const std::optional<fs::path> found = find_reference(folder, name)) files.push_back(*found);
    }
  }
  return files;
}

void Libraries::add(std::string_view names) {
  if (!statements_.emplace(names).second) return;
  for (const std::string& name : split_names(names, loading_.folder(), loading_.tree())) read(name);
}

void Libraries::read(const std::string& name) {
  loading_.check_cancelled();
  std::optional<fs::path> path = find_reference(loading_.folder(), name, loading_.tree());
  // Some sites pack the library apart from the model.
  if (!path && &loading_.tree() != &disk()) {
    for (const fs::path& candidate : reference_candidates(name)) {
      const TextureFiles found = finder_.search(candidate, name);
      if (found.files.empty()) continue;
      if (!found.warning.empty()) warn(asset_, found.warning);
      path = found.files.front().path;
      break;
    }
  }
  if (!path) {
    warn(asset_, "the material library " + in_quotes(name) + " was not found");
    // People rename the pair of files and leave the reference as it was.
    path = find_reference(loading_.folder(), loading_.path().stem().string() + ".mtl", loading_.tree());
  }
  if (!path || !files_.insert(fs::weakly_canonical(*path)).second) return;
  for (PhongMaterial& material : read_mtl(*path, loading_, asset_)) {
    names_by_lower_case_.try_emplace(lower_case(material.name), material.name);
    materials_.try_emplace(material.name, std::move(material));
  }
}

PhongMaterial Libraries::find(const std::string& name) {
  if (const auto found = materials_.find(name); found != materials_.end()) return found->second;
  if (const auto found = names_by_lower_case_.find(lower_case(name)); found != names_by_lower_case_.end())
    return materials_.at(found->second);
  if (!name.empty() && name != "(null)" && name != "None")
    warn(asset_, "the material " + in_quotes(name) + " is not defined");
  return {name};
}

}  // namespace lucida::io::obj
