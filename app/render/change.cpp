#include "app/render/change.h"

#include <utility>

namespace lucida::render {

Change change_between(Settings before, const Settings& after) {
  if (invalidated(before, after) < Invalidates::kAccumulation) return Change::kNothing;
  // A look's environment turns with the camera, which is like turning the model under it.
  const bool turned = before.camera.eye != after.camera.eye &&
                      std::exchange(before.env.rotation, after.env.rotation) != after.env.rotation;
  before.camera = after.camera;
  before.scene = after.scene;
  before.render.seed = after.render.seed;
  before.render.first_sample = after.render.first_sample;
  if (invalidated(before, after) >= Invalidates::kAccumulation) return Change::kLight;
  return turned ? Change::kPose : Change::kView;
}

Change change_between(scene::Scene before, const scene::Scene& after) {
  if (before.models != after.models) return Change::kScene;
  const Table<scene::Node> nodes = std::exchange(before.nodes, after.nodes);
  Change change = before == after ? Change::kNothing : Change::kLight;
  after.nodes.for_each_change(
      nodes, [&change](Id<scene::Node> /*id*/, const scene::Node* was, const scene::Node* now) {
        if (was == nullptr || now == nullptr) change = Change::kLight;
        if (change == Change::kLight) return;
        scene::Node patched = *was;
        patched.name = now->name;
        if (patched == *now) return;
        patched.pose = now->pose;
        const bool moved = patched == *now && !std::holds_alternative<scene::Light>(now->content);
        change = moved ? Change::kPose : Change::kLight;
      });
  return change;
}

}  // namespace lucida::render
