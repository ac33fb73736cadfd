#include "app/engine/job.h"

namespace lucida {

bool restarts(const Job& before, const Job& after) {
  if (before.demo != after.demo || before.device != after.device) return true;
  const DemoInput& was = before.input;
  const DemoInput& now = after.input;
  if (was.scene != now.scene || now.params.changes_since(was.params) >= Invalidates::kAccumulation)
    return true;
  return after.demo->create ? was.size != now.size
                            : was.params.value("bench.runs") != now.params.value("bench.runs");
}

}  // namespace lucida
