#include "app/viewer/engine/job.h"

#include <algorithm>

namespace lucida {

bool restarts(const Job& before, const Job& after) {
  if (before.demo != after.demo || before.device != after.device || before.attempt != after.attempt)
    return true;
  const DemoInput& was = before.input;
  const DemoInput& now = after.input;
  if (was.scene != now.scene || was.arrangement != now.arrangement ||
      now.params.changes_since(was.params) >= Invalidates::kAccumulation)
    return true;
  return after.demo->create ? was.size != now.size
                            : was.params.value("bench.runs") != now.params.value("bench.runs");
}

bool alters_picture(const Job& before, const Job& after) {
  const Params& was = before.input.params;
  const Params& now = after.input.params;
  return std::ranges::any_of(now.specs(), [&](const ParamSpec& spec) {
    const bool matters = spec.invalidates == Invalidates::kPicture || spec.key.starts_with("render.");
    return matters && was.value(spec.key) != now.value(spec.key);
  });
}

}  // namespace lucida
