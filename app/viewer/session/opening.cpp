#include "app/viewer/session/opening.h"

#include <algorithm>

#include "app/io/builtin/builtin.h"
#include "app/io/image/image_io.h"
#include "app/io/reading/load.h"
#include "app/project/file_kinds.h"
#include "app/project/picture_files.h"
#include "app/project/portable.h"
#include "app/project/project_file.h"
#include "app/render/looks.h"
#include "app/render/scene_defaults.h"

namespace lucida::viewer {
namespace {

namespace fs = std::filesystem;

void read_model_into(const ModelKey& key, const LoadedModels& known, Progress& progress,
                     LoadedModels& models) {
  const auto& [source, variant] = key;
  const bool is_known = known.scenes.contains(key);
  // Stamped before it is read, so that a save in the meantime counts as a change.
  FileStamps stamps = is_known ? known.stamps.at(key) : FileStamps();
  if (!project::is_builtin(source)) stamps.try_emplace(source);
  for (auto& [file, stamp] : stamps) stamp = stamp_of(file);

  scene::Scene scene = is_known ? known.scenes.at(key) : scene::Scene();
  try {
    if (!is_known || stamps != known.stamps.at(key)) scene = io::load_scene(source, {variant}, &progress);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    if (!is_known) throw;
    models.problem = std::string(error.what()) + "\nThe earlier model stays until the file is saved again.";
  }
  for (const std::string& file : scene.models[{0}].files) stamps.try_emplace(file, stamp_of(file));
  models.scenes[key] = std::move(scene);
  models.stamps[key] = std::move(stamps);
}

}  // namespace

LoadedModels read_models(const std::vector<ModelKey>& keys, const LoadedModels& known, Progress& progress) {
  LoadedModels models;
  for (const ModelKey& key : keys) {
    if (!models.scenes.contains(key)) read_model_into(key, known, progress, models);
  }
  return models;
}

Additions read_additions(const std::vector<std::string>& sources, const LoadedModels& known,
                         Progress& progress) {
  Additions additions;
  const bool any_model = std::ranges::any_of(sources, project::is_model);
  for (const std::string& source : sources) {
    try {
      if (project::is_model(source)) {
        const ModelKey key{project::is_builtin(source) ? source : fs::absolute(source).string(), ""};
        if (!additions.models.scenes.contains(key)) read_model_into(key, known, progress, additions.models);
        additions.keys.push_back(key);
      } else if (project::is_environment_file(source)) {
        additions.environment = open_environment(source).environment;
      } else if (!any_model || project::is_project(source)) {
        throw Error(source + ": only a model can be added to a scene");
      }
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      additions.problem += (additions.problem.empty() ? "" : "\n") + std::string(error.what());
    }
  }
  return additions;
}

void copy_values(const Params& from, const std::vector<Param>& list, Params& to) {
  for (const Param param : list)
    from.is_set(param) ? to.set_value(param, from.value(param)) : to.reset(param);
}

std::string name_of_files(const std::vector<std::string>& sources) {
  return sources.size() == 1 ? fs::path(sources.front()).filename().string()
                             : std::to_string(sources.size()) + " files";
}

void fill_in_source(project::Document& document) {
  if (document.source.empty() && !model_entries(document).front().deleted)
    document.source = io::kDefaultScene;
}

scene::PosedScene start_document(project::Document& document, project::ModelLibrary& library, float aspect) {
  rebuild_document(document, library);
  Params& params = document.params;
  scene::PosedScene posed(defaults_scene(document), render::time_from(params));
  // It throws for a clip that no model has.
  duration_seconds(document.scene, posed.time().clip);
  // The viewer's own look is for a lone model, and for a user who has not chosen its light.
  if (params.is_set(&render::Settings::Env::source) || project::is_builtin(document.source) ||
      render::is_staged(posed))
    params.set(&render::Settings::Scene::look, render::Look::kNone, Params::kDefault);
  render::apply_scene_defaults(posed, aspect, params);
  // The ground of version 1 lay under the unedited scene, and is to stay there.
  const float height = posed.bounds().lo.y;
  posed.update(document.scene, posed.time());
  if (posed.bounds().lo.y != height) params.pin(&render::Settings::Ground::height);
  leave_version1(document);
  return posed;
}

Opening open_from(project::Document document, float aspect, Progress& progress) {
  Opening opening;
  fill_in_source(document);
  if (document.uses_scene()) {
    opening.models = read_models(needed_models(document), {}, progress);
    if (document.size.y > 0)
      aspect = static_cast<float>(document.size.x) / static_cast<float>(document.size.y);
    opening.posed = start_document(document, opening.models.scenes, aspect);
    opening.warnings = edit_warnings(document);
    std::ranges::copy(project::picture_warnings(document.scene, document.params),
                      std::back_inserter(opening.warnings));
  }
  opening.document = std::move(document);
  return opening;
}

Opening open_environment(const std::string& path) {
  io::read_environment(path);
  const std::string absolute = fs::absolute(path).string();
  return {.environment = absolute, .files = {absolute}};
}

Opening open_files(const std::vector<std::string>& sources, const Params& params, float aspect,
                   Progress& progress) {
  const auto light = std::ranges::find_if(sources, project::is_environment_file);
  Opening lighting = light != sources.end() ? open_environment(*light) : Opening();
  auto main = std::ranges::find_if(sources, project::is_project);
  if (main == sources.end()) main = std::ranges::find_if(sources, project::is_model);
  if (main == sources.end()) main = std::ranges::find_if(sources, project::is_capture_file);
  if (main == sources.end() && light != sources.end()) return lighting;
  const std::string& source = main != sources.end() ? *main : sources.front();

  project::OpenedDocument opened = project::open_document(source);
  if (project::is_model(source)) {
    opened.document.params = params;
    for (const std::string& other : sources) {
      if (project::is_model(other) && &other != &source) add_source(opened.document, other);
    }
  }
  if (!lighting.environment.empty())
    opened.document.params.set(&render::Settings::Env::source, lighting.environment);
  Opening opening = open_from(std::move(opened.document), aspect, progress);
  opening.warnings.insert(opening.warnings.begin(), opened.warnings.begin(), opened.warnings.end());
  if (project::is_project(source)) opening.project = fs::absolute(source);
  opening.files = lighting.files;
  if (!project::is_builtin(source)) opening.files.push_back(source);
  return opening;
}

}  // namespace lucida::viewer
