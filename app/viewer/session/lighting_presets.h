// Ready-made lighting: an environment and a ground that suit each other.
#pragma once

#include <string>
#include <vector>

#include "app/render/settings.h"

namespace lucida::viewer {

struct LightingPreset {
  std::string name;
  std::string help;
  Params::Values values;

  /// Whatever another preset sets and this one does not goes back to the file's value.
  void apply(Params& params) const;
  bool in_use(const Params& params) const;
};

const std::vector<LightingPreset>& lighting_presets();

}  // namespace lucida::viewer
