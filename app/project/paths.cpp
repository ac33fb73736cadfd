#include "app/project/paths.h"

#include "app/project/file_kinds.h"
#include "app/render/environment_source.h"

namespace lucida {
namespace {

namespace fs = std::filesystem;

bool is_model_path(std::string_view source) { return !source.empty() && !is_builtin(source); }

}  // namespace

void change_paths(Document& document, const std::function<std::string(const std::string&)>& change) {
  if (is_model_path(document.source)) document.source = change(document.source);
  for (const auto& [param, value] : Params::Values(document.params.values())) {
    if (param->is_path != nullptr && param->is_path(std::get<std::string>(value)))
      document.params.set_value(param, change(std::get<std::string>(value)));
  }
}

fs::path full_path(const fs::path& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  const fs::path folder = fs::weakly_canonical(absolute.parent_path(), error);
  return error ? absolute : folder / absolute.filename();
}

std::string relative_path(const fs::path& path, const fs::path& folder) {
  const std::string relative = full_path(path).lexically_relative(full_path(folder / "_").parent_path());
  return is_model_path(relative) && is_environment_path(relative) ? relative : "./" + relative;
}

}  // namespace lucida
