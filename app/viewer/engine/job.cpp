#include "app/viewer/engine/job.h"

#include <algorithm>

namespace lucida {

bool restarts(const Job& before, const Job& after) {
  if (before.demo != after.demo || before.device != after.device || before.attempt != after.attempt)
    return true;
  const DemoInput& was = before.input;
  const DemoInput& now = after.input;
  if (before.scene != after.scene || before.time != after.time ||
      now.params.invalidated_since(was.params) >= Invalidates::kAccumulation)
    return true;
  return has_picture(after.demo)
             ? was.size != now.size
             : was.params.value(&BenchSettings::runs) != now.params.value(&BenchSettings::runs);
}

bool alters_picture(const Job& before, const Job& after) {
  return std::ranges::any_of(after.input.params.changed_since(before.input.params), [](Param param) {
    return param->invalidates == Invalidates::kPicture ||
           std::ranges::count(params_of<Settings::Render>(), param) > 0;
  });
}

}  // namespace lucida
