#include "app/viewer/engine/job.h"

#include <algorithm>

namespace lucida {
namespace {

bool same_but_for_names(const Scene& before, Scene after) {
  bool same = true;
  after.nodes.for_each_change(before.nodes, [&same](Id<Node> /*id*/, const Node* was, const Node* now) {
    same = same && was != nullptr && now != nullptr;
    if (!same) return;
    Node renamed = *was;
    renamed.name = now->name;
    same = renamed == *now;
  });
  after.nodes = before.nodes;
  return same && after == before;
}

}  // namespace

bool restarts(const Job& before, const Job& after) {
  if (before.demo != after.demo || before.device != after.device || before.attempt != after.attempt)
    return true;
  const DemoInput& was = before.input;
  const DemoInput& now = after.input;
  if (!same_but_for_names(before.scene, after.scene) || before.time != after.time ||
      now.params.invalidated_since(was.params) >= Invalidates::kAccumulation)
    return true;
  return has_picture(after.demo)
             ? was.size != now.size
             : was.params.value(&BenchSettings::runs) != now.params.value(&BenchSettings::runs);
}

bool alters_picture(const Job& before, const Job& after) {
  // A new name too is waited for as a frame that includes it.
  if (before.scene != after.scene) return true;
  return std::ranges::any_of(after.input.params.changed_since(before.input.params), [](Param param) {
    return param->invalidates == Invalidates::kPicture ||
           std::ranges::count(params_of<Settings::Render>(), param) > 0;
  });
}

}  // namespace lucida
