#include "app/cli/reports.h"

#include <algorithm>

#include "app/scene/scene.h"

namespace lucida::cli {

const char* status_name(VariantResult::Status status) {
  using enum VariantResult::Status;
  return status == kOk ? "ok" : status == kWrong ? "wrong" : "skipped";
}

std::size_t emitter_count(const Scene& scene) {
  const auto emits = [&scene](const auto& shape) {
    return max_component(scene.materials[shape.material].emission) > 0;
  };
  return std::ranges::count_if(scene.instances, emits) + std::ranges::count_if(scene.spheres, emits);
}

}  // namespace lucida::cli
