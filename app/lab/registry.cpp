#include "app/lab/registry.h"

#include "app/lab/demos/lab_demos.h"
#include "app/lab/live/picture_demo.h"
#include "app/lab/recorded/recorded.h"
#include "kernels/core/error.h"

namespace lucida::lab {

const std::vector<DemoInfo>& demos() {
  static const std::vector<DemoInfo> list = [] {
    std::vector<DemoInfo> all = {
        vector_add_demo(), reduction_demo(), dot_demo(),     memory_demo(),    warp_demo(),
        unroll_demo(),     bitmap_demo(),    spheres_demo(), recursion_demo(), light2d_demo(),
    };
    for (DemoInfo& demo : all) demo = with_recordings(demo);
    all.push_back(live::picture_demo());
    return all;
  }();
  return list;
}

std::vector<const DemoInfo*> demo_choices() {
  std::vector<const DemoInfo*> choices = {nullptr};
  for (const DemoInfo& demo : demos()) choices.push_back(&demo);
  return choices;
}

const DemoInfo* find_demo(std::string_view name) {
  if (name == kPathTracer) return nullptr;
  std::string names = kPathTracer;
  for (const DemoInfo& demo : demos()) {
    if (demo.name == name) return &demo;
    names += ", " + demo.name;
  }
  throw UsageError("unknown demo '" + std::string(name) + "': use one of " + names);
}

}  // namespace lucida::lab
