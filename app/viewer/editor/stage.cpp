#include "app/viewer/editor/stage.h"

#include <algorithm>
#include <utility>

#include "app/project/fields.h"
#include "app/project/lights.h"
#include "app/render/scene_defaults.h"
#include "app/viewer/editor/geometry/placing.h"

namespace lucida::edit {
namespace {

/// Infinite if the ground is off, or is not seen from above.
double ground_distance(const Params& params, const Line& ray) {
  const double drop = ray.origin.y - params[&Settings::Ground::height];
  const bool seen = params[&Settings::Ground::mode] != Ground::Mode::kOff && drop > 0 && ray.direction.y < 0;
  // A model's own floor at the same height is to win.
  return seen ? 1.0001 * drop / -ray.direction.y : kInfinity;
}

}  // namespace

void Stage::bind(std::shared_ptr<const Scene> scene, SceneEdits& edits, Params& params) {
  edits_ = &edits;
  params_ = &params;
  if (scene == scene_) return;
  if (!scene || !scene_ || scene->source != scene_->source) selection_ = {};
  const Reference selected =
      selection_.is_object() ? edited_->catalog().objects().reference(selection_.index) : Reference{};
  picker_.reset();
  edited_.reset();
  bounded_object_ = kNone;
  scene_ = std::move(scene);
  if (!scene_) return;
  edited_.emplace(*scene_, edits);
  if (selection_.is_object())
    selection_.index = edited_->catalog().objects().match(std::array{&selected}, true).front();
  edits_changed();
}

bool Stage::refresh() {
  if (scene_ && *edits_ != edited_->edits()) {
    edited_->assign(*edits_);
    edits_changed();
  }
  return scene_ != nullptr;
}

void Stage::change(const std::function<void(EditedScene&)>& edit) {
  edit(*edited_);
  *edits_ = edited_->edits();
  edits_changed();
}

void Stage::edits_changed() {
  derived_ = {};
  const u32 count = selection_.is_light() ? edited_->light_count() : edited_->catalog().objects().size();
  if (selection_.index >= count || (selection_.is_light() && edited_->is_removed(selection_.index)))
    selection_ = {};
  if (selection_.is_object() && selection_.part >= edited_->catalog().parts(selection_.index))
    selection_.part = 0;
}

void Stage::set_param(Param param, const ParamValue& value) const {
  params_->set_value(param, clamped(*param, value));
}

const Arrangement& Stage::arrangement() {
  if (edits_->empty()) return *scene_;
  if (!derived_.arrangement) derived_.arrangement = edited_->arrangement();
  return *derived_.arrangement;
}

const Picker& Stage::picker() { return picker_ ? *picker_ : picker_.emplace(*scene_); }

const std::vector<Light>& Stage::lights() {
  if (!derived_.lights) {
    derived_.lights.emplace();
    for (u32 i = 0; i < edited_->light_count(); ++i) derived_.lights->push_back(edited_->light(i));
  }
  return *derived_.lights;
}

const std::vector<std::string>& Stage::warnings() {
  if (!derived_.warnings) derived_.warnings = edited_->warnings();
  return *derived_.warnings;
}

u32 Stage::users_of(u32 material) {
  if (derived_.users.empty()) {
    derived_.users.resize(scene_->materials.size());
    const Catalog& catalog = edited_->catalog();
    for (u32 object = 0; object < catalog.objects().size(); ++object) {
      for (u32 part = 0; part < catalog.parts(object); ++part) {
        if (!edited_->has_own_material(object, part)) ++derived_.users[edited_->material(object, part)];
      }
    }
  }
  return derived_.users[material];
}

Projection Stage::view() const { return {camera_from(*params_), picture_size_}; }

Selection Stage::object_at(dvec2 pixel) {
  const Line ray = view().ray(pixel);
  const std::optional<Pick> pick = picker().cast(arrangement(), ray);
  if (!pick || pick->distance > ground_distance(*params_, ray)) return {};
  const Catalog& catalog = edited_->catalog();
  for (u32 object = 0; object < catalog.objects().size(); ++object) {
    const std::span<const u32> parts = catalog.instances(object);
    const auto part = std::ranges::find(parts, pick->instance);
    if (part != parts.end() || (parts.empty() && catalog.sphere(object) == pick->sphere)) {
      return {Selection::Kind::kObject, object, static_cast<u32>(part - parts.begin())};
    }
  }
  return {};
}

double Stage::distance_along(const Line& ray) {
  const std::optional<Pick> pick = picker().cast(arrangement(), ray);
  return std::min<double>(pick ? pick->distance : kInfinity, ground_distance(*params_, ray));
}

std::optional<dvec3> Stage::surface_at(dvec2 pixel) {
  const Line ray = view().ray(pixel);
  const double distance = distance_along(ray);
  return distance < kInfinity ? std::optional(ray.at(distance)) : std::nullopt;
}

void Stage::select(Selection selection) {
  selection_ = selection;
  if (selection != Selection{}) ++selections_;
}

std::optional<dvec3> Stage::selected_aim() {
  if (!selection_.is_light()) return std::nullopt;
  const Light& light = lights()[selection_.index];
  if (light.kind != Light::Kind::kSpot && light.kind != Light::Kind::kSun) return std::nullopt;
  const Line axis{light.position, direction_of(light)};
  if (!derived_.reach || derived_.reach->first != selection_.index)
    derived_.reach = {selection_.index, distance_along(axis)};
  const dvec3 to_target = view().target() - axis.origin;
  const double reach =
      derived_.reach->second < kInfinity ? derived_.reach->second : dot(to_target, axis.direction);
  // Clear of the light's own icon, even inside a lampshade.
  return axis.at(std::max({reach, 0.2 * length(to_target), 0.05 * picture_size_.y * length_step()}));
}

const Bounds& Stage::selected_bounds() {
  if (std::exchange(bounded_object_, selection_.index) != selection_.index)
    bounds_ = edited_->own_bounds(selection_.index);
  return bounds_;
}

vec3 Stage::selected_pivot() {
  return edited_->object(selection_.index).pivot.value_or(selected_bounds().centre());
}

bool Stage::is_hidden(const Selection& thing) {
  if (thing.is_light()) return lights()[thing.index].hidden || edited_->is_removed(thing.index);
  return thing.is_object() && edited_->object(thing.index).hidden;
}

void Stage::toggle_hidden(const Selection& thing) {
  change([thing](EditedScene& scene) {
    if (thing.is_object()) {
      ObjectEdit edit = scene.object(thing.index);
      edit.hidden = !edit.hidden;
      scene.set_object(thing.index, std::move(edit));
    } else if (thing.is_light() && scene.is_removed(thing.index)) {
      scene.set_removed(thing.index, false);
    } else if (thing.is_light()) {
      Light light = scene.light(thing.index);
      light.hidden = !light.hidden;
      scene.set_light(thing.index, light);
    }
  });
}

void Stage::remove_selection() {
  const Selection thing = std::exchange(selection_, {});
  if (thing.is_light()) change([thing](EditedScene& scene) { scene.set_removed(thing.index, true); });
  if (thing.is_object() && !is_hidden(thing)) toggle_hidden(thing);
}

void Stage::frame_selection() {
  Camera camera = camera_from(*params_);
  if (selection_.is_object()) {
    camera = framing(camera, picture_size_, selected_transform(), selected_bounds());
  } else if (selection_.is_light()) {
    // A light is of interest together with what it lights.
    Bounds both;
    both.grow(lights()[selection_.index].position);
    both.grow(selected_aim().value_or(dvec3(camera.target)));
    const auto margin = static_cast<float>(0.2 * picture_size_.y * length_step());
    camera = framing(camera, picture_size_, glm::dmat4(1), {both.lo - margin, both.hi + margin});
  } else {
    return;
  }
  set_param(&Settings::Camera::eye, camera.eye);
  set_param(&Settings::Camera::target, camera.target);
  set_param(&Settings::Camera::up, camera.up);
  if (camera.focus_distance > 0) set_param(&Settings::Camera::focus_distance, 0.0);
}

bool Stage::focus_at(dvec2 pixel) {
  const std::optional<dvec3> point = surface_at(pixel);
  if (!point) return false;
  const double depth = view().depth(*point);
  set_param(&Settings::Camera::focus_distance, shortest_decimal(static_cast<float>(depth)));
  if ((*params_)[&Settings::Camera::aperture] == 0) {
    set_param(&Settings::Camera::aperture,
              shortest_decimal(static_cast<float>(visible_aperture(view(), depth))));
  }
  return true;
}

void Stage::add_light(Light::Kind kind) {
  const Light light =
      suggested_light(kind, edits_->added_lights.size(), view(), *scene_, arrangement(), picker());
  change([&](EditedScene& scene) { select({Selection::Kind::kLight, scene.add_light(light)}); });
}

}  // namespace lucida::edit
