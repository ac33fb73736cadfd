#include "app/project/paths.h"

#include "app/project/file_kinds.h"
#include "app/project/overrides.h"
#include "app/render/environment_source.h"

namespace lucida::project {
namespace {

namespace fs = std::filesystem;

bool is_model_path(std::string_view source) { return !source.empty() && !is_builtin(source); }

}  // namespace

void change_paths(Params& params, const PathChange& change) {
  for (const auto& [param, value] : Params::Values(params.values())) {
    if (param->is_path != nullptr && param->is_path(std::get<std::string>(value)))
      params.set_value(param, change(std::get<std::string>(value)));
  }
}

void change_paths(std::vector<ModelEntry>& models, const PathChange& change) {
  for (ModelEntry& entry : models) {
    if (is_model_path(entry.source)) entry.source = change(entry.source);
  }
}

void change_paths(Document& document, const PathChange& change) {
  if (is_model_path(document.source)) document.source = change(document.source);
  if (document.pending && document.pending->models.size() > 1) {
    Overrides pending = *document.pending;
    change_paths(pending.models, change);
    document.pending = std::make_shared<const Overrides>(std::move(pending));
  }
  change_paths(document.params, change);
}

fs::path full_path(const fs::path& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  const fs::path folder = fs::weakly_canonical(absolute.parent_path(), error);
  return error ? absolute : folder / absolute.filename();
}

std::string relative_path(const fs::path& path, const fs::path& folder) {
  const std::string relative = full_path(path).lexically_relative(full_path(folder / "_").parent_path());
  return is_model_path(relative) && render::is_environment_path(relative) ? relative : "./" + relative;
}

}  // namespace lucida::project
