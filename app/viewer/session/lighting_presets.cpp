#include "app/viewer/session/lighting_presets.h"

#include <algorithm>

namespace lucida {

const std::vector<LightingPreset>& lighting_presets() {
  using std::string;
  static const std::vector<LightingPreset> presets = {
      {"As loaded", "The file's own lights, or the studio if it has none.", {}},
      {"Studio",
       "Soft boxes, and a ground that shows only the shadow.",
       {{"env.source", string("studio")}, {"ground.mode", string("shadows")}}},
      {"Soft",
       "Even white light, as in a light tent.",
       {{"env.source", string("1,1,1")}, {"ground.mode", string("shadows")}}},
      {"Daylight",
       "A high sun in a clear sky, over a matte floor.",
       {{"env.source", string("sky")},
        {"env.sun_elevation", 50.0},
        {"env.sun_azimuth", -40.0},
        {"ground.mode", string("matte")}}},
      {"Evening",
       "A low, warm sun and long shadows.",
       {{"env.source", string("sky")},
        {"env.sun_elevation", 12.0},
        {"env.sun_azimuth", 75.0},
        {"env.strength", 1.6},
        {"ground.mode", string("matte")}}},
      {"Dark",
       "Almost no surroundings, for lights that you add.",
       {{"env.source", string("studio")}, {"env.strength", 0.08}, {"ground.mode", string("matte")}}},
  };
  return presets;
}

void LightingPreset::apply(Params& params) const {
  params.reset("env.rotation");
  for (const LightingPreset& other : lighting_presets()) {
    for (const auto& [key, value] : other.values) params.reset(key);
  }
  for (const auto& [key, value] : values) params.set(key, value);
}

bool LightingPreset::in_use(const Params& params) const {
  Params applied = params;
  apply(applied);
  return applied == params;
}

}  // namespace lucida
