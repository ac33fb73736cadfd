// The list of the lab's demos.
#pragma once

#include <string_view>
#include <vector>

#include "app/lab/all_params.h"
#include "app/lab/demo.h"

namespace lucida::lab {

const std::vector<DemoInfo>& demos();

/// What --demo, projects and menus call the Renderer, where they offer it beside the demos.
constexpr const char* kPathTracer = "pathtracer";
constexpr const char* kPathTracerTitle = "Path tracer";
constexpr const char* kPathTracerExplanation =
    "Follows light backwards from the camera, one random path a pixel at a time, and averages the paths into "
    "a physically correct picture.";

/// The demo of picture kernels.
constexpr const char* kPictureDemo = "picture";

/// Null for kPathTracer. Throws a UsageError, which lists the names, if it is no demo's either.
const DemoInfo* find_demo(std::string_view name);
/// The inverse.
inline std::string demo_name(const DemoInfo* demo) { return demo != nullptr ? demo->name : kPathTracer; }
inline std::string demo_title(const DemoInfo* demo) {
  return demo != nullptr ? demo->title : kPathTracerTitle;
}
inline bool has_picture(const DemoInfo* demo) { return demo == nullptr || demo->create; }
inline bool has_variants(const DemoInfo* demo) { return demo == nullptr || demo->bench; }
inline bool uses_scene(std::string_view demo) { return demo == kPathTracer || demo == kPictureDemo; }
inline const std::vector<Param>& own_params(const DemoInfo* demo) {
  return demo != nullptr ? demo->params : path_tracer_params();
}
/// Null, for the path tracer, and then every demo.
std::vector<const DemoInfo*> demo_choices();

}  // namespace lucida::lab
