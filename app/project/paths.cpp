#include "app/project/paths.h"

#include "app/project/file_kinds.h"
#include "app/project/overrides.h"
#include "app/render/background.h"
#include "app/render/environment_source.h"
#include "app/scene/fields.h"

namespace lucida::project {
namespace {

namespace fs = std::filesystem;

bool is_model_path(std::string_view source) { return !source.empty() && !is_builtin(source); }

template <class T>
void change_field_paths(Changes& changes, const Fields<T>& fields, const PathChange& change) {
  for (const Field<T>& field : fields) {
    const auto found = field.spec.is_path != nullptr ? changes.find(field.spec.key) : changes.end();
    if (found != changes.end() && field.spec.is_path(std::get<std::string>(found->second)))
      found->second = change(std::get<std::string>(found->second));
  }
}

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

void change_picture_paths(Overrides& overrides, const PathChange& change) {
  for (MaterialEdit& edit : overrides.materials)
    change_field_paths(edit.changes, scene::material_fields(), change);
  for (std::vector<NodeEdit>* edits : {&overrides.added, &overrides.nodes}) {
    for (NodeEdit& edit : *edits) {
      if (edit.own) change_field_paths(*edit.own, scene::material_fields(), change);
      if (edit.label) change_field_paths(*edit.label, scene::label_fields(), change);
    }
  }
}

void change_paths(Document& document, const PathChange& change) {
  if (is_model_path(document.source)) document.source = change(document.source);
  if (document.pending) {
    Overrides pending = *document.pending;
    change_paths(pending.models, change);
    change_picture_paths(pending, change);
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
  return is_model_path(relative) && render::is_environment_path(relative) &&
                 render::is_background_path(relative)
             ? relative
             : "./" + relative;
}

}  // namespace lucida::project
