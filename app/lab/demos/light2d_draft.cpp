#include "app/lab/demos/light2d_draft.h"

#include "app/lab/demos/demo_settings.h"
#include "kernels/core/error.h"

namespace lucida::lab::light2d {

void Draft::follow(Params& params) {
  const bool new_preset = params[&Light2dSettings::preset] != preset_;
  const bool new_file = params[&Light2dSettings::file] != file_;
  const bool new_text = params[&Light2dSettings::scene] != text_;
  if (!new_preset && !new_file && !new_text) return;
  if (!preset_.empty()) {
    if (!new_text) params.reset(&Light2dSettings::scene);
    if (!new_text && !new_file) params.reset(&Light2dSettings::file);
  }
  preset_ = params[&Light2dSettings::preset];
  file_ = params[&Light2dSettings::file];
  text_ = params[&Light2dSettings::scene];
  selected = -1;
  problem.clear();
  try {
    scene_ = scene_of(params);
  } catch (const Error& error) {
    problem = error.what();
  }
}

void Draft::store(Params& params, const Scene& scene) {
  scene_ = scene;
  text_ = to_json(scene);
  std::erase(text_, '\n');  // its widget has one line
  params.set(&Light2dSettings::scene, text_);
  if (selected >= std::ssize(scene.shapes)) selected = -1;
  problem.clear();
}

bool Draft::commit(Params& params, const Scene& edited) {
  if (edited == scene_ && problem.empty()) return true;
  try {
    from_json(to_json(edited), "not changed");
  } catch (const Error& error) {
    problem = error.what();
    return false;
  }
  store(params, edited);
  return true;
}

void Draft::add(Params& params, Form form, Kind kind, vec2 position) {
  Shape shape{.form = form, .position = position, .material = {.kind = kind}};
  if (form == Form::kBox || form == Form::kCapsule) shape.size.y /= 2;
  if (kind == Kind::kGlass) shape.material.color = {0.7F, 0.9F, 1};
  if (kind == Kind::kMirror) shape.material.color = vec3(0.9F);
  if (kind == Kind::kEmitter) {
    shape.size *= 0.4F;
    shape.material.strength = 4;
  }
  Scene edited = scene_;
  edited.shapes.push_back(shape);
  if (commit(params, edited)) selected = static_cast<int>(edited.shapes.size()) - 1;
}

void Draft::remove_selected(Params& params) {
  if (selected < 0) return;
  Scene edited = scene_;
  // The next part takes over the object, or it would be joined to the one before.
  if (const auto [first, end] = object_of(selected); selected == first && first + 1 < end) {
    edited.shapes[first + 1].join = Join::kNone;
    edited.shapes[first + 1].material = edited.shapes[first].material;
  }
  edited.shapes.erase(edited.shapes.begin() + selected);
  if (commit(params, edited)) selected = -1;
}

std::pair<int, int> Draft::object_of(int shape) const {
  int first = shape;
  int end = shape + 1;
  while (scene_.shapes[first].join != Join::kNone) --first;
  while (end < std::ssize(scene_.shapes) && scene_.shapes[end].join != Join::kNone) ++end;
  return {first, end};
}

}  // namespace lucida::lab::light2d
