// The demo that shows a picture kernel. A worker draws each frame, and copies it into this process's memory
// on the GPU.
#pragma once

#include <lucida/frame.h>

#include "app/lab/demo.h"
#include "app/lab/live/race.h"

namespace lucida::lab::live {

DemoInfo picture_demo();

/// The kernel's time for a frame or a sample, as a row. There is no answer to check.
RaceResult time_picture(const Program& program, const Device& device, DemoInput input,
                        const scene::Scene& scene);

/// All of a frame that the parameters decide.
lucida_picture_data::Frame frame_for(const DemoInput& input, glm::dvec3 origin = glm::dvec3(0));

}  // namespace lucida::lab::live
