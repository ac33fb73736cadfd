#include "app/viewer/session/session.h"

#include <algorithm>

#include "app/io/builtin/builtin.h"
#include "app/project/file_kinds.h"
#include "app/project/portable.h"
#include "app/project/project_file.h"
#include "app/render/scene_defaults.h"

namespace lucida {
namespace {

namespace fs = std::filesystem;

void copy_values(const Params& from, const std::vector<Param>& list, Params& to) {
  for (const Param param : list)
    from.is_set(param) ? to.set_value(param, from.value(param)) : to.reset(param);
}

Params file_values(Params params) {
  params.clear(Params::kUser);
  return params;
}

/// A project or a capture keeps the default of `lucida render`, so that both give the same picture.
Params with_viewer_defaults(Params params) {
  params.set(&Settings::Render::denoise, Denoise::kFast, Params::kDefault);
  return params;
}

std::string file_name(const fs::path& path) { return path.filename().string(); }

}  // namespace

Session::Session(Document document, fs::path project, std::string device, const std::function<void()>& wake,
                 const std::optional<Params>& command_line)
    : document_(std::move(document)),
      project_(std::move(project)),
      first_params_(with_viewer_defaults(command_line.value_or(document_.params))),
      device_(std::move(device)),
      watch_(wake),
      engine_(wake) {
  if (!command_line) document_.params = first_params_;
  if (document_.source.empty()) document_.source = kDefaultScene;
  saved_ = document_;
  history_ = History(document_);
}

std::shared_ptr<const Scene> Session::posed_scene() const {
  return model_.options == load_options(document_.params) ? scene() : nullptr;
}

void Session::set_camera(const Camera& camera) {
  params().set(&Settings::Camera::eye, camera.eye);
  params().set(&Settings::Camera::target, camera.target);
  params().set(&Settings::Camera::up, camera.up);
}

void Session::reset_camera() {
  for (const Param key : std::initializer_list<Param>{&Settings::Camera::eye, &Settings::Camera::target,
                                                      &Settings::Camera::up, &Settings::Camera::fov})
    params().reset(key);
  if (scene()) apply_scene_defaults(*scene(), aspect(), params());
}

Params Session::params_for_a_model() const {
  Params params = first_params_;
  params.reset<Settings::Camera>();
  params.reset<Settings::Scene>();
  params.reset(&Settings::Ground::height);
  // Someone who has picked an environment wants to see the next model in it.
  const bool picked = fs::path(document_.params[&Settings::Env::source]).is_absolute();
  if (picked) copy_values(document_.params, params_of<Settings::Env>(), params);
  return params;
}

void Session::start_opening(std::string name, Background<Arrival>::Work work) {
  problem_.clear();
  waiting_.reset();
  opening_name_ = std::move(name);
  opening_sources_.clear();
  opener_.request(std::move(work));
}

void Session::open(std::vector<std::string> sources) {
  if (sources.empty()) return;
  // An environment that is dropped while a model loads is meant to light it.
  if (opener_.busy() && sources.size() == 1 && has_extension(sources.front(), environment_extensions()))
    sources.insert(sources.end(), opening_sources_.begin(), opening_sources_.end());
  std::string name =
      sources.size() == 1 ? file_name(sources.front()) : std::to_string(sources.size()) + " files";
  start_opening(std::move(name),
                [sources, params = params_for_a_model(), shape = aspect()](Progress& progress) {
                  return Arrival{open_files(sources, params, shape, progress)};
                });
  opening_sources_ = std::move(sources);
}

void Session::open_environment(std::string path) {
  std::string name = file_name(path);
  start_opening(std::move(name),
                [path = std::move(path)](Progress&) { return Arrival{lucida::open_environment(path)}; });
}

void Session::recover(fs::path file, fs::path project) {
  start_opening("unsaved edits",
                [file = std::move(file), project = std::move(project), shape = aspect()](Progress& progress) {
                  Arrival arrival{open_from(load_project(file).document, shape, progress), true};
                  arrival.opening.project = project;
                  return arrival;
                });
}

std::string Session::loading() const {
  if (opener_.busy()) return opening_name_;
  return reader_.busy() && reading_ != Reading::kPose ? file_name(document_.source) : "";
}

void Session::cancel_loading() { opener_.busy() ? opener_.cancel() : reader_.cancel(); }

void Session::consent(bool replace) {
  std::optional<Arrival> arrival = std::exchange(waiting_, std::nullopt);
  if (replace && arrival) replace_document(std::move(*arrival));
}

void Session::replace_document(Arrival arrival) {
  Opening& opening = arrival.opening;
  copy_values(params(), params_of<WindowSettings>(), opening.document->params);
  document_ = std::move(*opening.document);
  saved_ = arrival.recovered ? std::nullopt : std::optional(document_);
  history_ = History(document_);
  project_ = std::move(opening.project);
  ++generation_;
  problem_.clear();
  warnings_ = std::move(opening.warnings);
  used_files_.insert(used_files_.end(), opening.files.begin(), opening.files.end());
  reader_.cancel();
  model_ = std::move(opening.model);
  arranged_scene_.reset();
  arrangement_.reset();
  options_ = scene() ? std::optional(model_.options) : std::nullopt;
  camera_choice_ = params().value(&Settings::Scene::camera);
  watch_.watch(model_.stamps);
}

std::string Session::name() const {
  return !project_.empty()   ? file_name(project_)
         : demo() == nullptr ? file_name(document_.source)
                             : demo()->title;
}

bool Session::unsaved() const {
  if (!saved_) return true;
  if (document_ == *saved_) return false;
  Document loose = document_;
  copy_values(saved_->params, params_of<WindowSettings>(), loose.params);
  if (project_.empty()) {
    loose.demo = saved_->demo;
    loose.size = saved_->size;
    copy_values(
        saved_->params,
        {&Settings::Camera::eye, &Settings::Camera::target, &Settings::Camera::up, &Settings::View::pass},
        loose.params);
    copy_values(saved_->params, params_of<Settings::Scene, BenchSettings>(), loose.params);
  }
  return loose != *saved_;
}

void Session::save(const fs::path& project) {
  save_project(project, portable_document(document_, scene().get()), scene().get());
  project_ = fs::absolute(project);
  saved_ = document_;
  // What was read from this file before is out of date now.
  if (waiting_ && waiting_->opening.project == project_) waiting_.reset();
  used_files_.push_back(project_.string());
}

void Session::undo() {
  if (history_.undo(document_)) camera_choice_ = params().value(&Settings::Scene::camera);
}

void Session::redo() {
  if (history_.redo(document_)) camera_choice_ = params().value(&Settings::Scene::camera);
}

void Session::take_model(LoadedModel model) {
  const Params before = params();
  // In a new pose the ground and a view that framed the model hold still; one of the file's cameras moves.
  const std::int64_t camera = before[&Settings::Scene::camera];
  if (reading_ == Reading::kPose && (camera < 0 || camera >= std::ssize(model.scene->cameras))) {
    model_ = std::move(model);
    return;
  }
  Params afresh = before;
  apply_scene_defaults(*model.scene, aspect(), afresh);
  model_ = std::move(model);
  if (reading_ == Reading::kPose) {
    for (const Param key : std::initializer_list<Param>{&Settings::Camera::eye, &Settings::Camera::target,
                                                        &Settings::Camera::up})
      params().set_value(key, afresh.value(key), Params::kFile);
    return;
  }
  watch_.watch(model_.stamps);
  params() = std::move(afresh);
  const std::vector<std::string> misfits = edit_warnings(*scene(), document_.edits);
  if (reading_ == Reading::kFirst) {
    history_ = History(document_);  // earlier steps lack what the file gives
    camera_choice_ = params().value(&Settings::Scene::camera);
    warnings_.insert(warnings_.end(), misfits.begin(), misfits.end());
    if (project_.empty() && !scene()->files.empty()) used_files_.push_back(document_.source);
    return;
  }
  const Params was = file_values(before);
  const Params now = file_values(params());
  const std::vector<Param> view = params_of<Settings::Camera>();
  for (const Param param : view) params().set_value(param, before.value(param), Params::kFile);
  for (const Param param : now.changed_since(was)) {
    if (std::ranges::count(view, param) == 0) history_.set_from_file(param, now.value(param));
  }
  warnings_ = misfits;
  problem_.clear();
}

void Session::follow_model() {
  if (demo() != nullptr || reader_.busy()) return;
  const LoadOptions wanted = load_options(params());
  const bool saved_again = watch_.take_change();
  if (saved_again || (!scene() && wanted != options_)) {
    reading_ = scene() ? Reading::kSavedAgain : Reading::kFirst;
    reader_.request([source = document_.source, wanted, known = watch_.known()](Progress& progress) {
      return load_model(source, wanted, known, progress);
    });
  } else if (wanted != options_) {
    reading_ = Reading::kPose;
    reader_.request(
        [model = model_, wanted](Progress& progress) { return pose_model(model, wanted, progress); });
  }
  options_ = wanted;
}

void Session::poll_loads() {
  try {
    if (std::optional<LoadedModel> model = reader_.poll()) take_model(std::move(*model));
  } catch (const std::exception& error) {
    first_load_failed_ = reading_ == Reading::kFirst;
    if (reading_ != Reading::kSavedAgain) throw;
    problem_ = std::string(error.what()) + "\nThe earlier model stays until the file is saved again.";
  }
  std::optional<Arrival> arrival = opener_.poll();
  if (!arrival) return;
  if (!arrival->opening.document) {
    params().set(&Settings::Env::source, arrival->opening.environment);
    used_files_.push_back(arrival->opening.environment);
    if (demo() != nullptr) set_demo(nullptr);
  } else if (unsaved()) {
    waiting_ = std::move(arrival);
  } else {
    replace_document(std::move(*arrival));
  }
}

std::optional<Edit> Session::submit_changes() {
  const DemoInfo* shown = demo();
  if (shown == nullptr && !scene()) return std::nullopt;
  Job job{shown, device_, {.params = params(), .size = size_}, attempt_};
  if (shown == nullptr) {
    if (scene() != arranged_scene_ || document_.edits != arranged_edits_) {
      arranged_scene_ = scene();
      arranged_edits_ = document_.edits;
      arrangement_ = arrange(*scene(), document_.edits);
      if (!arrangement_ && scene() != model_.geometry) arrangement_ = scene();
    }
    job.scene = model_.geometry;
    job.arrangement = arrangement_;
  }
  const bool same_setting = job.demo == submitted_.demo && job.device == submitted_.device &&
                            job.attempt == submitted_.attempt && job.scene == submitted_.scene &&
                            job.input.size == submitted_.input.size;
  const bool rearranged = job.arrangement != submitted_.arrangement;
  if (same_setting && !rearranged && params().changed_since(submitted_.input.params).empty())
    return std::nullopt;
  const Invalidates stale = !same_setting ? Invalidates::kScene
                            : rearranged  ? Invalidates::kAccumulation
                                          : params().invalidated_since(submitted_.input.params);
  submitted_ = job;
  return Edit{engine_.submit(std::move(job)), stale};
}

std::optional<Edit> Session::update(ivec2 picture_size, bool unfinished) {
  size_ = glm::max(picture_size, ivec2(1));
  try {
    poll_loads();
    follow_model();
    if (const ParamValue choice = params().value(&Settings::Scene::camera);
        scene() && std::exchange(camera_choice_, choice) != choice) {
      reset_camera();
    }
    history_.record(document_, unfinished);
    return submit_changes();
  } catch (const std::exception& error) {
    problem_ = error.what();
    return std::nullopt;
  }
}

}  // namespace lucida
