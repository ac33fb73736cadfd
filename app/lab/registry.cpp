#include "app/lab/registry.h"

#include "app/lab/demos/lab_demos.h"
#include "app/lab/pathtracer/pathtracer.h"
#include "kernels/core/error.h"

namespace lucida {

const std::vector<DemoInfo>& demos() {
  static const std::vector<DemoInfo> list = {
      pathtracer_demo(),   lab::vector_add_demo(), lab::reduction_demo(), lab::dot_demo(),
      lab::memory_demo(),  lab::warp_demo(),       lab::unroll_demo(),    lab::bitmap_demo(),
      lab::spheres_demo(), lab::recursion_demo(),  lab::light2d_demo(),
  };
  return list;
}

const DemoInfo& find_demo(std::string_view name) {
  std::string names;
  for (const DemoInfo& demo : demos()) {
    if (demo.name == name) return demo;
    names += (names.empty() ? "" : ", ") + demo.name;
  }
  throw UsageError("unknown demo '" + std::string(name) + "': use one of " + names);
}

Params all_params() {
  std::vector<ParamSpec> specs = common_params();
  for (const DemoInfo& demo : demos()) specs.insert(specs.end(), demo.params.begin(), demo.params.end());
  return Params(std::move(specs));
}

}  // namespace lucida
