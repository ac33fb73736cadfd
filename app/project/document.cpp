#include "app/project/document.h"

#include "app/base/file_bytes.h"
#include "app/project/overrides.h"

namespace lucida::project {
namespace {

void change_models(Document& document, const std::function<void(std::vector<ModelEntry>&)>& change) {
  Overrides pending = document.pending ? *document.pending : Overrides();
  if (pending.models.empty()) pending.models.emplace_back();
  change(pending.models);
  document.pending = std::make_shared<const Overrides>(std::move(pending));
}

}  // namespace

void add_source(Document& document, const std::string& source) {
  const auto after = static_cast<u32>(document.pending ? document.pending->added.size() : 0);
  change_models(document, [&](std::vector<ModelEntry>& models) {
    models.push_back({.source = source, .after = after});
  });
}

void set_source_up(Document& document, scene::Axis up) {
  change_models(document, [up](std::vector<ModelEntry>& models) { models.front().up = up; });
}

std::optional<scene::Axis> usual_up(const std::string& source, const Params& params) {
  const bool stands =
      extension_of(source) == ".stl" && params[&render::Settings::Scene::look] != render::Look::kNone;
  return stands ? std::optional(scene::Axis::kZ) : std::nullopt;
}

const std::vector<std::string>& edit_warnings(const Document& document) {
  static const std::vector<std::string> none;
  return document.pending ? document.pending->warnings : none;
}

void forget_misfits(Document& document) {
  if (document.loaded) document.pending.reset();
}

}  // namespace lucida::project
