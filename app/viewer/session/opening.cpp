#include "app/viewer/session/opening.h"

#include <algorithm>

#include "app/io/builtin/builtin.h"
#include "app/io/image/image_io.h"
#include "app/project/file_kinds.h"
#include "app/project/project_file.h"
#include "app/render/scene_defaults.h"

namespace lucida {
namespace {

namespace fs = std::filesystem;

bool same_meshes(const Scene& a, const Scene& b) {
  const auto same = [](const Mesh& x, const Mesh& y) {
    return x.positions == y.positions && x.normals == y.normals && x.triangles == y.triangles;
  };
  return std::ranges::equal(a.instances, b.instances, {}, &SceneInstance::mesh, &SceneInstance::mesh) &&
         std::ranges::equal(a.meshes, b.meshes, same);
}

}  // namespace

LoadedModel load_model(const std::string& source, const LoadOptions& options, FileStamps known,
                       Progress& progress) {
  // Stamped before it is read, so that a save in the meantime counts as a change.
  if (!is_builtin(source)) known.try_emplace(source, stamp_of(source));
  const auto scene = std::make_shared<const Scene>(load_scene(source, options, &progress));
  for (const std::string& file : scene->files) known.try_emplace(file, stamp_of(file));
  return {scene, scene, options, triangle_count(*scene), std::move(known)};
}

LoadedModel pose_model(const LoadedModel& model, const LoadOptions& options, Progress& progress) {
  LoadedModel posed = load_model(model.scene->source, options, model.stamps, progress);
  if (options.variant == model.options.variant && same_meshes(*posed.scene, *model.geometry)) {
    posed.geometry = model.geometry;
  }
  return posed;
}

Opening open_from(Document document, float aspect, Progress& progress) {
  Opening opening;
  if (document.source.empty()) document.source = kDefaultScene;
  if (document.demo == kPathTracer) {
    opening.model = load_model(document.source, load_options(document.params), {}, progress);
    if (document.size.y > 0)
      aspect = static_cast<float>(document.size.x) / static_cast<float>(document.size.y);
    apply_scene_defaults(*opening.model.scene, aspect, document.params);
    opening.warnings = edit_warnings(*opening.model.scene, document.edits);
  }
  opening.document = std::move(document);
  return opening;
}

Opening open_environment(const std::string& path) {
  read_float_image(path);
  const std::string absolute = fs::absolute(path).string();
  return {.environment = absolute, .files = {absolute}};
}

Opening open_files(const std::vector<std::string>& sources, const Params& params, float aspect,
                   Progress& progress) {
  const auto light = std::ranges::find_if(sources, is_environment_file);
  Opening lighting = light != sources.end() ? open_environment(*light) : Opening();
  auto main = std::ranges::find_if(sources, is_project);
  if (main == sources.end()) main = std::ranges::find_if(sources, is_model);
  if (main == sources.end()) main = std::ranges::find_if(sources, is_capture_file);
  if (main == sources.end() && light != sources.end()) return lighting;
  const std::string& source = main != sources.end() ? *main : sources.front();

  OpenedDocument opened = open_document(source);
  if (is_model(source)) opened.document.params = params;
  if (!lighting.environment.empty()) opened.document.params.set(&Settings::Env::source, lighting.environment);
  Opening opening = open_from(std::move(opened.document), aspect, progress);
  opening.warnings.insert(opening.warnings.begin(), opened.warnings.begin(), opened.warnings.end());
  if (is_project(source)) opening.project = fs::absolute(source);
  opening.files = lighting.files;
  if (!is_builtin(source)) opening.files.push_back(source);
  return opening;
}

}  // namespace lucida
