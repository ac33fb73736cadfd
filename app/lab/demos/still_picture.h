// A demo whose picture is finished after one launch.
#pragma once

#include "app/lab/demo.h"

namespace lucida::lab {

/// Draws `input.size` pixels of colours that are shown as they are. Returns its kernel's time.
using Painter = std::function<double(const Device&, const DemoInput& input, vec4* pixels)>;

/// Runs `launch`, waits for it, and returns how long it kept the device busy.
double launch_ms(const Device& device, const std::function<void()>& launch);

std::unique_ptr<Demo> still_picture(const Device& device, Painter painter);

}  // namespace lucida::lab
