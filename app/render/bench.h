// The path tracer's benchmark.
#pragma once

#include "app/render/settings.h"
#include "app/render/variant_result.h"
#include "app/scene/scene.h"
#include "kernels/exec/device.h"

namespace lucida::render {

/// Camera rays and two bounces, whole clay paths, then opening, building, memory, moving an object and
/// posing.
void bench_renderer(const Device& device, const scene::Scene& scene, const Settings& settings, ivec2 size,
                    int runs, const ResultSink& sink);

}  // namespace lucida::render
