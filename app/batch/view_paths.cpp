#include "app/batch/view_paths.h"

#include <algorithm>
#include <set>

#include "app/base/file_bytes.h"
#include "app/base/wording.h"
#include "kernels/core/format.h"

namespace lucida::batch {

bool names_view(const std::filesystem::path& pattern) {
  return pattern.native().find(kViewPlaceholder) != std::string::npos;
}

std::vector<std::string> view_file_names(std::span<const project::NamedView> views) {
  // Windows shares and memory cards refuse all of these.
  constexpr std::string_view kReserved = R"(/\:*?"<>|)";
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (const project::NamedView& view : views) {
    std::string stem = without_controls(short_name(view.name));
    std::ranges::replace_if(
        stem, [kReserved](char c) { return kReserved.find(c) != std::string_view::npos; }, '_');
    if (stem.starts_with('.') || stem.starts_with('-')) stem.front() = '_';
    std::string name = stem;
    for (int number = 2; !taken.insert(lower_case(name)).second; ++number)
      name = formatted("{} {}", stem, number);
    names.push_back(name);
  }
  return names;
}

std::filesystem::path view_path(const std::filesystem::path& pattern, std::string_view file_name) {
  std::string path = pattern;
  for (std::size_t at = path.find(kViewPlaceholder); at != std::string::npos;
       at = path.find(kViewPlaceholder, at + file_name.size()))
    path.replace(at, kViewPlaceholder.size(), file_name);
  return path;
}

}  // namespace lucida::batch
