#include "app/project/edited_scene.h"

#include <algorithm>
#include <array>

#include <glm/ext/matrix_transform.hpp>

#include "app/base/wording.h"
#include "app/project/fields.h"
#include "app/project/lights.h"
#include "app/project/pose.h"
#include "kernels/core/format.h"

namespace lucida {
namespace {

template <class Edit>
std::vector<u32> match(const Names& names, const std::vector<Edit>& edits, Reference Edit::* member,
                       bool by_position) {
  std::vector<const Reference*> references;
  references.reserve(edits.size());
  for (const Edit& edit : edits) references.push_back(&(edit.*member));
  return names.match(references, by_position);
}

/// The edit that applies to item `index`, or a blank one.
template <class Edit>
Edit edit_of(const std::vector<Edit>& edits, const std::vector<u32>& targets, u32 index) {
  const auto found = std::ranges::find(targets, index);
  return found == targets.end() ? Edit{} : edits[found - targets.begin()];
}

/// Makes `edit` that of item `index`, under the name that the item has now. A blank edit is not kept.
template <class Edit>
void store(std::vector<Edit>& edits, std::vector<u32>& targets, Reference Edit::* member, const Names& names,
           u32 index, Edit edit) {
  const auto at = std::ranges::find(targets, index) - targets.begin();
  if (at == std::ssize(targets)) {
    targets.push_back(index);
    edits.emplace_back();
  }
  edit.*member = {};
  if (edit == Edit{}) {
    targets.erase(targets.begin() + at);
    edits.erase(edits.begin() + at);
    return;
  }
  edit.*member = names.reference(index);
  edits[at] = std::move(edit);
}

template <class T>
void clamp_changes(Changes& changes, const std::vector<Field<T>>& fields) {
  for (const Field<T>& field : fields) {
    if (const auto found = changes.find(field.spec.key); found != changes.end()) {
      found->second = clamped(field.spec, found->second);
    }
  }
}

template <class Edit>
void keep_fitting(std::vector<Edit>& edits, const std::vector<u32>& targets) {
  std::vector<Edit> kept;
  for (std::size_t i = 0; i < edits.size(); ++i) {
    if (targets[i] != kNone) kept.push_back(std::move(edits[i]));
  }
  edits = std::move(kept);
}

std::string describe(const Reference& reference) {
  const std::string name = in_quotes(reference.name);
  return reference.occurrence == 0 ? name : formatted("{} number {}", name, u64{reference.occurrence} + 1);
}

}  // namespace

EditedScene::EditedScene(const Scene& scene, SceneEdits edits) : scene_(&scene), catalog_(scene) {
  assign(std::move(edits));
}

void EditedScene::assign(SceneEdits edits) {
  edits_ = std::move(edits);
  objects_ = match(catalog_.objects(), edits_.objects, &ObjectEdit::object, true);
  // Each variant puts other materials in the same places.
  materials_ =
      match(catalog_.materials(), edits_.materials, &MaterialEdit::material, scene_->variants.empty());
  lights_ = match(catalog_.lights(), edits_.lights, &LightEdit::light, true);
  edit_of_object_.assign(catalog_.objects().size(), kNone);
  for (u32 i = 0; i < objects_.size(); ++i) {
    if (objects_[i] != kNone) edit_of_object_[objects_[i]] = i;
  }
}

u32 EditedScene::find_material(const Reference& reference) const {
  return catalog_.materials().match(std::array{&reference}, scene_->variants.empty()).front();
}

const ObjectEdit& EditedScene::object(u32 index) const {
  static const ObjectEdit blank;
  return edit_of_object_[index] == kNone ? blank : edits_.objects[edit_of_object_[index]];
}

void EditedScene::set_object(u32 index, ObjectEdit edit) {
  edit.pose = clamped(edit.pose, pose_fields());
  std::erase_if(edit.parts, [](const auto& part) { return part.second == PartEdit{}; });
  if (edit.pose.rotate == vec3(0) && edit.pose.scale == vec3(1)) {
    edit.pivot.reset();
  } else if (!edit.pivot && !scene_->animations.empty()) {
    // The centre of a skinned mesh wanders, and would make it slide about.
    edit.pivot = pivot(index);
  }
  store(edits_.objects, objects_, &ObjectEdit::object, catalog_.objects(), index, std::move(edit));
  edit_of_object_[index] = kNone;
  for (u32 i = 0; i < objects_.size(); ++i) {
    if (objects_[i] != kNone) edit_of_object_[objects_[i]] = i;
  }
}

Bounds EditedScene::own_bounds(u32 object) const {
  if (catalog_.sphere(object) != kNone) return {vec3(-1), vec3(1)};
  Bounds bounds;
  for (const u32 instance : catalog_.instances(object)) {
    for (const vec3 position : scene_->meshes[scene_->instances[instance].mesh].positions)
      bounds.grow(position);
  }
  return bounds;
}

vec3 EditedScene::pivot(u32 index) const {
  if (const std::optional<vec3>& fixed = object(index).pivot) return *fixed;
  const Bounds bounds = own_bounds(index);
  return bounds.empty() ? vec3(0) : bounds.centre();
}

glm::mat4 EditedScene::transform(u32 index, vec3 pivot) const {
  const Pose& pose = object(index).pose;
  if (catalog_.sphere(index) == kNone) {
    return posed(scene_->instances[catalog_.instances(index).front()].transform, pose, pivot);
  }
  const SceneSphere& sphere = scene_->spheres[catalog_.sphere(index)];
  return glm::scale(glm::translate(glm::mat4(1), sphere.centre + pose.move),
                    vec3(sphere.radius * pose.scale.x));
}

const PartEdit& EditedScene::part_edit(u32 index, u32 part) const {
  static const PartEdit blank;
  const auto found = object(index).parts.find(part);
  return found == object(index).parts.end() ? blank : found->second;
}

u32 EditedScene::file_material(u32 object, u32 part) const {
  const u32 sphere = catalog_.sphere(object);
  return sphere != kNone ? scene_->spheres[sphere].material
                         : scene_->instances[catalog_.instances(object)[part]].material;
}

u32 EditedScene::material(u32 object, u32 part) const {
  const std::optional<Reference>& chosen = part_edit(object, part).material;
  const u32 index = chosen ? find_material(*chosen) : kNone;
  return index != kNone ? index : file_material(object, part);
}

void EditedScene::set_material(u32 index, u32 part, u32 material) {
  ObjectEdit edit = object(index);
  edit.parts[part] = {};
  if (material != file_material(index, part))
    edit.parts[part].material = catalog_.materials().reference(material);
  set_object(index, std::move(edit));
}

bool EditedScene::has_own_material(u32 object, u32 part) const {
  return part_edit(object, part).own.has_value();
}

void EditedScene::set_own_material(u32 index, u32 part, bool own) {
  ObjectEdit edit = object(index);
  edit.parts[part].own = own ? std::optional(material_changes(index, part)) : std::nullopt;
  set_object(index, std::move(edit));
}

Changes EditedScene::material_changes(u32 object, u32 part) const {
  const std::optional<Changes>& own = part_edit(object, part).own;
  return own ? *own : edit_of(edits_.materials, materials_, material(object, part)).changes;
}

void EditedScene::set_material_changes(u32 index, u32 part, Changes changes) {
  clamp_changes(changes, material_fields());
  if (!has_own_material(index, part)) {
    return store(edits_.materials, materials_, &MaterialEdit::material, catalog_.materials(),
                 material(index, part), {.changes = std::move(changes)});
  }
  ObjectEdit edit = object(index);
  edit.parts[part].own = std::move(changes);
  set_object(index, std::move(edit));
}

u32 EditedScene::light_count() const {
  return static_cast<u32>(scene_->lights.size() + edits_.added_lights.size());
}

std::string EditedScene::light_name(u32 index) const {
  if (index >= scene_->lights.size()) return edits_.added_lights[index - scene_->lights.size()].name;
  return formatted("{} {}", catalog_.lights()[index], index + 1);
}

std::optional<Light> EditedScene::file_light(u32 index) const {
  return index < scene_->lights.size() ? std::optional(light_from(scene_->lights[index])) : std::nullopt;
}

Light EditedScene::light(u32 index) const {
  const std::optional<Light> original = file_light(index);
  if (!original) return edits_.added_lights[index - scene_->lights.size()].light;
  return changed(*original, light_fields(), edit_of(edits_.lights, lights_, index).changes);
}

bool EditedScene::is_removed(u32 light) const { return edit_of(edits_.lights, lights_, light).removed; }

void EditedScene::set_light(u32 index, const Light& light) {
  const std::optional<Light> original = file_light(index);
  if (!original) {
    edits_.added_lights[index - scene_->lights.size()].light = clamped(light, light_fields());
    return;
  }
  LightEdit edit{.changes = differences(light, *original, light_fields()), .removed = is_removed(index)};
  clamp_changes(edit.changes, light_fields());
  store(edits_.lights, lights_, &LightEdit::light, catalog_.lights(), index, std::move(edit));
}

void EditedScene::set_removed(u32 light, bool removed) {
  if (light < scene_->lights.size()) {
    store(edits_.lights, lights_, &LightEdit::light, catalog_.lights(), light, {.removed = removed});
  } else if (removed) {
    edits_.added_lights.erase(edits_.added_lights.begin() + (light - scene_->lights.size()));
  }
}

u32 EditedScene::add_light(const Light& light) {
  constexpr std::array kKinds = {"point light", "spot light", "sun", "soft light"};
  std::string name;
  for (u32 number = light_count() + 1;
       name.empty() || std::ranges::count(edits_.added_lights, name, &AddedLight::name) > 0; ++number) {
    name = formatted("{} {}", kKinds[static_cast<std::size_t>(light.kind)], number);
  }
  edits_.added_lights.push_back({name, clamped(light, light_fields())});
  return light_count() - 1;
}

void EditedScene::arrange_object(u32 index, Arrangement& arrangement) const {
  const ObjectEdit& edit = object(index);
  const auto material_of = [&](u32 part) {
    const u32 shared = material(index, part);
    if (!has_own_material(index, part)) return shared;
    arrangement.materials.push_back(changed(scene_->materials[shared], material_changes(index, part)));
    return static_cast<u32>(arrangement.materials.size() - 1);
  };
  const bool only_moved = edit.pose.rotate == vec3(0) && edit.pose.scale == vec3(1);
  const glm::mat4 placed = transform(index, only_moved ? vec3(0) : pivot(index));
  if (catalog_.sphere(index) != kNone) {
    SceneSphere& sphere = arrangement.spheres[catalog_.sphere(index)];
    sphere = {placed[3], placed[0].x, sphere.motion, material_of(0), edit.hidden};
  }
  u32 part = 0;
  for (const u32 i : catalog_.instances(index)) {
    SceneInstance& instance = arrangement.instances[i];
    if (edit.pose != Pose{}) instance.transform = placed;
    instance.hidden = edit.hidden;
    instance.material = material_of(part++);
  }
}

Arrangement EditedScene::arrangement() const {
  Arrangement arrangement = static_cast<const Arrangement&>(*scene_);
  for (std::size_t i = 0; i < materials_.size(); ++i) {
    if (materials_[i] == kNone) continue;
    arrangement.materials[materials_[i]] =
        changed(scene_->materials[materials_[i]], edits_.materials[i].changes);
  }
  for (const u32 index : objects_) {
    if (index != kNone) arrange_object(index, arrangement);
  }
  arrangement.lights.clear();
  for (u32 i = 0; i < light_count(); ++i) {
    if (i < scene_->lights.size() && std::ranges::find(lights_, i) == lights_.end()) {
      arrangement.lights.push_back(scene_->lights[i]);
    } else if (!is_removed(i)) {
      lucida::add_light(arrangement, light(i));
    }
  }
  return arrangement;
}

std::vector<std::string> EditedScene::warnings() const {
  std::vector<std::string> lines;
  const auto check = [&lines](const char* what, const Reference& reference, const Names& names, u32 index,
                              const char* where = "the model") {
    const std::string name = describe(reference);
    if (index == kNone) {
      lines.push_back(
          formatted("the {} {} is not in {}: its edit is kept, but has no effect", what, name, where));
    } else if (names[index] != reference.name) {
      lines.push_back(formatted("the {} {} is not in {}: its edit went to {}, which is in its place", what,
                                name, where, in_quotes(names[index])));
    }
  };
  const char* variant = scene_->variants.empty() ? "the model" : "this variant";
  for (std::size_t i = 0; i < objects_.size(); ++i) {
    const ObjectEdit& edit = edits_.objects[i];
    check("object", edit.object, catalog_.objects(), objects_[i]);
    if (objects_[i] == kNone) continue;
    for (const auto& [part, change] : edit.parts) {
      if (part >= catalog_.parts(objects_[i])) {
        lines.push_back(formatted("the object {} has no part {}: its edit is kept, but has no effect",
                                  describe(edit.object), part));
      } else if (change.material) {
        check("material", *change.material, catalog_.materials(), find_material(*change.material), variant);
      }
    }
  }
  for (std::size_t i = 0; i < materials_.size(); ++i) {
    check("material", edits_.materials[i].material, catalog_.materials(), materials_[i], variant);
  }
  for (std::size_t i = 0; i < lights_.size(); ++i)
    check("light", edits_.lights[i].light, catalog_.lights(), lights_[i]);
  return lines;
}

void EditedScene::settle() {
  SceneEdits kept = edits_;
  keep_fitting(kept.objects, objects_);
  keep_fitting(kept.materials, materials_);
  keep_fitting(kept.lights, lights_);
  assign(std::move(kept));
  // Storing an edit again gives it the name of what it applies to.
  for (const u32 index : std::vector(objects_)) {
    ObjectEdit edit = object(index);
    std::erase_if(edit.parts, [&](const auto& part) { return part.first >= catalog_.parts(index); });
    for (auto& [part, change] : edit.parts) {
      const u32 chosen = change.material ? find_material(*change.material) : kNone;
      change.material =
          chosen == kNone ? std::nullopt : std::optional(catalog_.materials().reference(chosen));
    }
    set_object(index, std::move(edit));
  }
  for (std::size_t i = 0; i < materials_.size(); ++i)
    edits_.materials[i].material = catalog_.materials().reference(materials_[i]);
  for (std::size_t i = 0; i < lights_.size(); ++i)
    edits_.lights[i].light = catalog_.lights().reference(lights_[i]);
}

}  // namespace lucida
