#include "app/viewer/session/session.h"

#include <algorithm>
#include <set>

#include "app/project/file_kinds.h"
#include "app/project/overrides.h"
#include "app/project/portable.h"
#include "app/project/project_file.h"
#include "app/render/scene_defaults.h"

namespace lucida {
namespace {

namespace fs = std::filesystem;

using CameraSettings = Settings::Camera;

void copy_values(const Params& from, const std::vector<Param>& list, Params& to) {
  for (const Param param : list)
    from.is_set(param) ? to.set_value(param, from.value(param)) : to.reset(param);
}

/// A project or a capture keeps the default of `lucida render`, so that both give the same picture.
Params with_viewer_defaults(Params params) {
  params.set(&Settings::Render::denoise, Denoise::kFast, Params::kDefault);
  return params;
}

std::string file_name(const fs::path& path) { return path.filename().string(); }

std::string name_of_files(const std::vector<std::string>& sources) {
  return sources.size() == 1 ? file_name(sources.front()) : std::to_string(sources.size()) + " files";
}

bool follows_animation(const Scene& scene, Id<Node> id) {
  while (id && !scene.nodes[id].animation) id = scene.nodes[id].parent;
  return static_cast<bool>(id);
}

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
  fill_in_source(document_);
  saved_ = document_;
  begin_history();
}

const PosedScene& Session::posed() const {
  posed_.update(document_.scene, time_from(document_.params));
  return posed_;
}

bool Session::settled() const {
  return loaded() &&
         (variant_ == document_.params[&Settings::Scene::variant] || scene().models.find({0}) == nullptr);
}

void Session::set_camera(const Camera& camera) {
  params().set(&CameraSettings::eye, camera.eye);
  params().set(&CameraSettings::target, camera.target);
  params().set(&CameraSettings::up, camera.up);
}

void Session::reset_camera() {
  for (const Param param : std::vector<Param>{&CameraSettings::eye, &CameraSettings::target,
                                              &CameraSettings::up, &CameraSettings::fov})
    params().reset(param);
  if (!loaded()) return;
  const Params afresh = with_scene_defaults(posed(), aspect(), params());
  for (const Param param : params_of<CameraSettings>())
    params().set_value(param, afresh.value(param, Params::kFile), Params::kFile);
}

Params Session::params_for_a_model() const {
  Params params = first_params_;
  params.reset<CameraSettings>();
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
  start_opening(name_of_files(sources),
                [sources, params = params_for_a_model(), shape = aspect()](Progress& progress) {
                  return Arrival{open_files(sources, params, shape, progress)};
                });
  opening_sources_ = std::move(sources);
}

void Session::add(const std::vector<std::string>& sources) {
  if (sources.empty()) return;
  problem_.clear();
  set_demo(nullptr);
  to_add_.push_back(sources);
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
  if (adder_.busy()) return adding_name_;
  return !reader_.busy()                           ? ""
         : scene().models.size() == 1 || !loaded() ? file_name(document_.source)
                                                   : "the models";
}

float Session::loading_share() const {
  return opener_.busy() ? opener_.share() : adder_.busy() ? adder_.share() : reader_.share();
}

void Session::cancel_loading() {
  to_add_.clear();
  opener_.busy() ? opener_.cancel() : adder_.busy() ? adder_.cancel() : reader_.cancel();
}

void Session::consent(bool replace) {
  std::optional<Arrival> arrival = std::exchange(waiting_, std::nullopt);
  if (replace && arrival) replace_document(std::move(*arrival));
}

void Session::begin_history() {
  history_ = History(document_);
  ground_ = GroundLevel(posed());
  variant_ = params()[&Settings::Scene::variant];
  asked_variant_ = loaded() ? std::optional(variant_) : std::nullopt;
  camera_choice_ = params()[&Settings::Scene::camera];
  selection_.clear();
}

void Session::replace_document(Arrival arrival) {
  Opening& opening = arrival.opening;
  copy_values(params(), params_of<WindowSettings>(), opening.document->params);
  document_ = std::move(*opening.document);
  saved_ = arrival.recovered ? std::nullopt : std::optional(document_);
  project_ = std::move(opening.project);
  ++generation_;
  problem_.clear();
  warnings_ = std::move(opening.warnings);
  used_files_.insert(used_files_.end(), opening.files.begin(), opening.files.end());
  reader_.cancel();
  adder_.cancel();
  models_ = std::move(opening.models);
  posed_ = std::move(opening.posed);
  watched_.reset();
  begin_history();
}

std::string Session::name() const {
  if (!project_.empty()) return file_name(project_);
  return demo() != nullptr          ? demo()->title
         : document_.source.empty() ? "untitled"
                                    : file_name(document_.source);
}

bool Session::unsaved() const {
  if (!saved_) return true;
  if (document_ == *saved_) return false;
  Document loose = document_;
  copy_values(saved_->params, params_of<WindowSettings>(), loose.params);
  if (project_.empty()) {
    loose.demo = saved_->demo;
    loose.size = saved_->size;
    copy_values(saved_->params,
                {&CameraSettings::eye, &CameraSettings::target, &CameraSettings::up, &Settings::View::pass},
                loose.params);
    copy_values(saved_->params, params_of<Settings::Scene, BenchSettings>(), loose.params);
  }
  return loose != *saved_;
}

void Session::save(const fs::path& project) {
  save_project(project, portable_document(document_));
  project_ = fs::absolute(project);
  saved_ = document_;
  // What was read from this file before is out of date now.
  if (waiting_ && waiting_->opening.project == project_) waiting_.reset();
  used_files_.push_back(project_.string());
}

void Session::undo() { take_step(&History::undo); }

void Session::redo() { take_step(&History::redo); }

void Session::take_step(bool (History::*step)(Document&)) {
  const Document before = document_;
  if (!(history_.*step)(document_)) return;
  camera_choice_ = params()[&Settings::Scene::camera];
  if (before.loaded && !loaded()) rebuild(before.scene);
  std::erase_if(selection_, [this](Id<Node> id) { return scene().nodes.find(id) == nullptr; });
}

void Session::for_each_document(const std::function<void(Document&)>& change) {
  change(document_);
  history_.for_each(change);
  if (saved_) change(*saved_);
}

Document Session::in_loaded_variant(Document document) const {
  document.params.set(&Settings::Scene::variant, variant_);
  return document;
}

/// Brings an unloaded document_ up to the models as last read, with every step that has the same scene.
/// `shown` is the scene that the selection is of.
void Session::rebuild(const Scene& shown) {
  const Document before = document_;
  Document after = in_loaded_variant(document_);
  rebuild_document(after, models_.scenes);
  for_each_document([&](Document& document) {
    if (!document.same_scene(before)) return;
    document.scene = after.scene;
    document.pending = after.pending;
    document.loaded = true;
  });
  selection_ = same_nodes(shown, scene(), selection_);
  ++rebuilds_;
}

void Session::take_first_models(LoadedModels models) {
  Document document = document_;
  posed_ = start_document(document, models.scenes, aspect());
  const bool edited = unsaved();
  document_ = std::move(document);
  if (!edited) saved_ = document_;
  models_ = std::move(models);
  begin_history();  // earlier steps lack what the files give
  ++rebuilds_;
  warnings_.insert(warnings_.end(), edit_warnings(document_).begin(), edit_warnings(document_).end());
  if (project_.empty() && !document_.source.empty() && !is_builtin(document_.source))
    used_files_.push_back(document_.source);
}

/// Old steps keep only their edits, and are rebuilt if they are ever stepped to.
void Session::take_models(const LoadedModels& models, const std::string& variant) {
  bool replaced = std::exchange(variant_, variant) != variant;
  for (const auto& [key, model] : models.scenes) {
    replaced |= models_.scenes.contains(key) && models_.scenes.at(key) != model;
    models_.scenes[key] = model;
    models_.stamps[key] = models.stamps.at(key);
  }
  watched_.reset();
  if (!replaced) return;

  const Params was = with_scene_defaults(posed(), aspect(), params());
  for_each_document(unload_document);
  rebuild(Scene(scene()));
  warnings_ = edit_warnings(document_);
  // The view holds still, and what else the new files say is no step that undo takes back.
  const Params now = with_scene_defaults(posed(), aspect(), params());
  const std::vector<Param> view = params_of<CameraSettings>();
  for (const Param param : all_params()) {
    const ParamValue& value = now.value(param, Params::kFile);
    if (value == was.value(param, Params::kFile) ||
        (param != Param(&CameraSettings::shutter) && std::ranges::count(view, param) > 0))
      continue;
    for_each_document([&](Document& document) { document.params.set_value(param, value, Params::kFile); });
  }
}

void Session::forget_unused_models() {
  std::set<ModelKey> used;
  for_each_document([&](const Document& document) {
    for (ModelKey& key : needed_models(in_loaded_variant(document))) used.insert(std::move(key));
  });
  const auto is_unused = [&used](const auto& entry) { return !used.contains(entry.first); };
  std::erase_if(models_.scenes, is_unused);
  std::erase_if(models_.stamps, is_unused);
}

void Session::take_additions(const Additions& additions) {
  history_.record(document_);
  take_models(additions.models, variant_);
  if (!additions.problem.empty()) problem_ = additions.problem;
  if (!additions.environment.empty()) params().set(&Settings::Env::source, additions.environment);
  if (additions.keys.empty()) return;
  selection_.clear();
  for (const ModelKey& key : additions.keys) {
    const Id<Model> id = add_model(scene(), models_.scenes.at(key));
    const Model& model = scene().models[id];
    selection_.push_back(model.root);
    for (const std::string& warning : model.warnings)
      warnings_.push_back(file_name(key.first) + ": " + warning);
    if (!is_builtin(key.first)) used_files_.push_back(key.first);
    if (!model.clips.empty()) params().set(&CameraSettings::shutter, 0.0, Params::kFile);
  }
  ++additions_;
  history_.record(document_);
  forget_unused_models();
}

void Session::poll_reader() {
  try {
    std::optional<LoadedModels> models = reader_.poll();
    if (!models) return;
    if (!loaded()) {
      // The variant may have changed while they were read.
      if (asked_variant_ == params()[&Settings::Scene::variant]) take_first_models(std::move(*models));
      return;
    }
    problem_ = models->problem;
    const std::string variant = asked_variant_.value_or(variant_);
    take_models(*models, models->scenes.contains({document_.source, variant}) ? variant : variant_);
    forget_unused_models();
  } catch (const std::exception&) {
    first_load_failed_ = !loaded();
    throw;
  }
}

void Session::poll_opener() {
  std::optional<Arrival> arrival = opener_.poll();
  if (!arrival) return;
  if (!arrival->opening.document) {
    params().set(&Settings::Env::source, arrival->opening.environment);
    used_files_.push_back(arrival->opening.environment);
    set_demo(nullptr);
  } else if (unsaved()) {
    waiting_ = std::move(arrival);
  } else {
    replace_document(std::move(*arrival));
  }
}

void Session::request_models() {
  if (!document_.uses_scene() || reader_.busy()) return;
  if (loaded() && watched_ != scene().models) {
    watched_ = scene().models;
    FileStamps stamps;
    for (const ModelKey& key : needed_models(in_loaded_variant(document_))) {
      if (models_.stamps.contains(key))
        stamps.insert(models_.stamps.at(key).begin(), models_.stamps.at(key).end());
    }
    watch_.watch(std::move(stamps));
  }
  const std::string variant = params()[&Settings::Scene::variant];
  const bool saved_again = watch_.take_change() && loaded();
  if (!saved_again && (settled() || asked_variant_ == variant)) {
    // A save may have gone unread while a variant that does not exist was asked for.
    if (settled() && std::exchange(asked_variant_, variant_) != variant_) watched_.reset();
    return;
  }
  asked_variant_ = variant;
  reader_.request([keys = needed_models(document_), known = models_](Progress& progress) {
    return read_models(keys, known, progress);
  });
}

void Session::request_additions() {
  if (to_add_.empty() || adder_.busy() || opener_.busy() || waiting_ || (!loaded() && reader_.busy())) return;
  std::vector<std::string> sources = std::move(to_add_.front());
  to_add_.pop_front();
  if (!loaded()) return open(std::move(sources));  // there is no scene to add to
  adding_name_ = name_of_files(sources);
  adder_.request([sources = std::move(sources), known = models_](Progress& progress) {
    return read_additions(sources, known, progress);
  });
}

/// It keeps its distance from the target, since aiming it anew would visit every vertex that moves.
void Session::follow_camera() {
  if (std::exchange(camera_choice_, params()[&Settings::Scene::camera]) != params()[&Settings::Scene::camera])
    return reset_camera();
  if (scene().animations.empty()) return;
  const std::optional<NamedCamera> followed = followed_camera(posed(), params());
  if (!followed || !follows_animation(scene(), followed->node) || looks_through(params(), followed->camera))
    return;
  const Camera& camera = followed->camera;
  const float reach = distance(params()[&CameraSettings::eye], params()[&CameraSettings::target]);
  params().set(&CameraSettings::eye, camera.eye, Params::kFile);
  params().set(&CameraSettings::target, camera.eye + reach * normalize(camera.target - camera.eye),
               Params::kFile);
  params().set(&CameraSettings::up, camera.up, Params::kFile);
}

void Session::follow_ground() {
  const Param height = &Settings::Ground::height;
  if (const std::optional<float> lowest = ground_.under(scene()))
    params().set_value(height, clamped(*height, static_cast<double>(*lowest)), Params::kFile);
}

std::optional<Edit> Session::submit_changes() {
  if (document_.uses_scene() && !loaded()) return std::nullopt;
  Job job{.demo = demo(), .device = device_, .input = {params(), size_}, .attempt = attempt_};
  if (document_.uses_scene()) {
    job.scene = scene();
    job.time = time_from(params());
  }
  const bool same_setting = std::exchange(submitted_generation_, generation_) == generation_ &&
                            job.demo == submitted_.demo && job.device == submitted_.device &&
                            job.attempt == submitted_.attempt && job.input.size == submitted_.input.size;
  const bool same_scene = job.scene == submitted_.scene && job.time == submitted_.time;
  if (same_setting && same_scene && params().changed_since(submitted_.input.params).empty())
    return std::nullopt;
  const Invalidates stale = !same_setting ? Invalidates::kScene
                            : !same_scene ? Invalidates::kAccumulation
                                          : params().invalidated_since(submitted_.input.params);
  submitted_ = job;
  return Edit{engine_.submit(std::move(job)), stale};
}

std::optional<Edit> Session::update(ivec2 picture_size, bool unfinished) {
  size_ = glm::max(picture_size, ivec2(1));
  try {
    // A gesture holds ids, which a new scene would change.
    if (!unfinished || !loaded()) {
      poll_reader();
      if (const std::optional<Additions> additions = adder_.poll()) take_additions(*additions);
      poll_opener();
    }
    request_models();
    request_additions();
    if (loaded()) follow_camera();
    if (loaded() && !unfinished) follow_ground();
    if (scene().nodes != submitted_.scene.nodes)
      std::erase_if(selection_, [this](Id<Node> id) { return scene().nodes.find(id) == nullptr; });
    history_.record(document_, unfinished);
    return submit_changes();
  } catch (const std::exception& error) {
    problem_ = error.what();
    return std::nullopt;
  }
}

}  // namespace lucida
