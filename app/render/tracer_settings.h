// The user's Settings, in the form that the path tracer's kernels take.
#pragma once

#include "app/render/settings.h"
#include "kernels/integrator/path_tracer.h"

namespace lucida::render {

bool needs_aovs(const Settings& settings);

/// `origin` is the scene's: positions come out relative to it.
kernels::IntegratorSettings integrator_settings(const Settings& settings, glm::dvec3 origin);

kernels::QueueMemory queue_memory(const Settings& settings, ivec2 size);

}  // namespace lucida::render
