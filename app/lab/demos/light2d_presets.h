// The 2D scenes that come with Lucida.
#pragma once

#include <string>

#include "kernels/lab/light2d/scene.h"

namespace lucida::lab::light2d {

struct Preset {
  std::string name;
  Scene scene;
};

const std::vector<Preset>& presets();

}  // namespace lucida::lab::light2d
