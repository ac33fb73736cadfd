#include "app/viewer/engine/job.h"

#include <algorithm>

namespace lucida::viewer {

bool restarts(const Job& before, const Job& after) {
  if (before.demo != after.demo || before.device != after.device || before.attempt != after.attempt ||
      before.kernel != after.kernel)
    return true;
  const lab::DemoInput& was = before.input;
  const lab::DemoInput& now = after.input;
  if (before.scene != after.scene || before.time != after.time ||
      now.params.invalidated_since(was.params) >= Invalidates::kAccumulation)
    return true;
  return has_picture(after.demo)
             ? was.size != now.size
             : was.params.value(&lab::BenchSettings::runs) != now.params.value(&lab::BenchSettings::runs);
}

bool alters_picture(const Job& before, const Job& after) {
  return std::ranges::any_of(after.input.params.changed_since(before.input.params), [](Param param) {
    return param->invalidates == Invalidates::kPicture ||
           std::ranges::count(params_of<render::Settings::Render>(), param) > 0;
  });
}

}  // namespace lucida::viewer
