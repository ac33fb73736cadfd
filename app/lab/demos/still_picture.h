// A demo whose picture is finished after one launch.
#pragma once

#include "app/lab/demo.h"

namespace lucida::lab {

/// Draws `input.size` pixels of colours that are shown as they are.
using Painter = std::function<void(const Device&, const DemoInput& input, vec4* pixels)>;

std::unique_ptr<Demo> still_picture(const Device& device, Painter painter);

}  // namespace lucida::lab
