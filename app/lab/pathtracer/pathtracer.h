// The path tracer as a demo.
#pragma once

#include "app/lab/demo.h"

namespace lucida {

DemoInfo pathtracer_demo();

std::vector<ParamSpec> pathtracer_params();
/// Camera rays and two bounces, whole clay paths, then opening, building, memory and moving an object.
void bench_pathtracer(const Device& device, const DemoInput& input, const ResultSink& sink);

}  // namespace lucida
