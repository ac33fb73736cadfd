// The path tracer as a demo.
#pragma once

#include "app/demos/demo.h"

namespace lucida {

DemoInfo pathtracer_demo();

std::vector<ParamSpec> pathtracer_params();
/// Rays a second for camera rays and two bounces, then whole clay paths.
void bench_pathtracer(const Device& device, const DemoInput& input, const ResultSink& sink);

}  // namespace lucida
