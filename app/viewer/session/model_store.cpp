#include "app/viewer/session/model_store.h"

#include <set>

namespace lucida::viewer {

void ModelStore::reset(const project::Document& document, LoadedModels models) {
  reader_.cancel();
  adder_.cancel();
  models_ = std::move(models);
  variant_ = document.params[&render::Settings::Scene::variant];
  asked_variant_ = document.loaded ? std::optional(variant_) : std::nullopt;
  watched_.reset();
}

std::vector<ModelKey> ModelStore::keys_of(project::Document document) const {
  document.params.set(&render::Settings::Scene::variant, variant_);
  return needed_models(document);
}

project::Document ModelStore::rebuilt(project::Document document) {
  document.params.set(&render::Settings::Scene::variant, variant_);
  rebuild_document(document, models_.scenes);
  return document;
}

void ModelStore::keep_only(const std::vector<const project::Document*>& documents) {
  std::set<ModelKey> used;
  for (const project::Document* document : documents) {
    for (ModelKey& key : keys_of(*document)) used.insert(std::move(key));
  }
  const auto is_unused = [&used](const auto& entry) { return !used.contains(entry.first); };
  std::erase_if(models_.scenes, is_unused);
  std::erase_if(models_.stamps, is_unused);
}

bool ModelStore::settled(const project::Document& document) const {
  return document.loaded && (variant_ == document.params[&render::Settings::Scene::variant] ||
                             document.scene.models.find({0}) == nullptr);
}

void ModelStore::follow(const project::Document& document) {
  if (!document.uses_scene() || reader_.busy()) return;
  if (document.loaded && watched_ != document.scene.models) {
    watched_ = document.scene.models;
    FileStamps stamps;
    for (const ModelKey& key : keys_of(document)) {
      if (const auto found = models_.stamps.find(key); found != models_.stamps.end())
        stamps.insert(found->second.begin(), found->second.end());
    }
    watch_.watch(std::move(stamps));
  }
  const std::string variant = document.params[&render::Settings::Scene::variant];
  const bool saved_again = watch_.take_change() && document.loaded;
  if (!saved_again && (settled(document) || asked_variant_ == variant)) {
    // A save may have gone unread while a variant that does not exist was asked for.
    if (settled(document) && std::exchange(asked_variant_, variant_) != variant_) watched_.reset();
    return;
  }
  asked_variant_ = variant;
  const std::vector<ModelKey> keys = needed_models(document);
  std::vector<std::string> sources;
  sources.reserve(keys.size());
  for (const ModelKey& key : keys) sources.push_back(key.first);
  name_ = name_of_files(sources);
  reader_.request([keys, known = models_](Progress& progress) { return read_models(keys, known, progress); });
}

/// Returns whether it has replaced any.
bool ModelStore::take(const LoadedModels& models) {
  bool replaced = false;
  for (const auto& [key, model] : models.scenes) {
    replaced |= models_.scenes.contains(key) && models_.scenes.at(key) != model;
    models_.scenes[key] = model;
    models_.stamps[key] = models.stamps.at(key);
  }
  watched_.reset();
  return replaced;
}

std::optional<ModelStore::Arrival> ModelStore::poll(const project::Document& document) {
  const std::optional<LoadedModels> models = reader_.poll();
  const std::string variant = asked_variant_.value_or(variant_);
  // A first scene is made in the variant that is wanted by then.
  if (!models || (!document.loaded && variant != document.params[&render::Settings::Scene::variant]))
    return std::nullopt;
  Arrival arrival{.replaced = take(*models), .problem = models->problem};
  if (models->scenes.contains({document.source, variant}))
    arrival.replaced |= std::exchange(variant_, variant) != variant;
  return arrival;
}

std::vector<std::string> ModelStore::take_waiting() {
  if (to_add_.empty() || adder_.busy() || reader_.busy()) return {};
  std::vector<std::string> sources = std::move(to_add_.front());
  to_add_.pop_front();
  return sources;
}

void ModelStore::start_adding(std::vector<std::string> sources) {
  name_ = name_of_files(sources);
  adder_.request([sources = std::move(sources), known = models_](Progress& progress) {
    return read_additions(sources, known, progress);
  });
}

std::optional<ModelStore::Arrival> ModelStore::poll_additions() {
  const std::optional<Additions> additions = adder_.poll();
  if (!additions) return std::nullopt;
  return Arrival{take(additions->models), additions->keys, additions->environment, additions->problem};
}

void ModelStore::cancel() {
  to_add_.clear();
  adder_.busy() ? adder_.cancel() : reader_.cancel();
}

}  // namespace lucida::viewer
