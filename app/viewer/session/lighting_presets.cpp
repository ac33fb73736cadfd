#include "app/viewer/session/lighting_presets.h"

#include <algorithm>

namespace lucida::viewer {

const std::vector<LightingPreset>& lighting_presets() {
  using std::string;
  static const std::vector<LightingPreset> presets = {
      {"As loaded", "The file's own lights, or the studio if it has none.", {}},
      {"Studio",
       "Soft boxes, and a ground that shows only the shadow.",
       {{&render::Settings::Env::source, string("studio")},
        {&render::Settings::Ground::mode, string("shadows")}}},
      {"Soft",
       "Even white light, as in a light tent.",
       {{&render::Settings::Env::source, string("1,1,1")},
        {&render::Settings::Ground::mode, string("shadows")}}},
      {"Daylight",
       "A high sun in a clear sky, over a matte floor.",
       {{&render::Settings::Env::source, string("sky")},
        {&render::Settings::Env::sun_elevation, 50.0},
        {&render::Settings::Env::sun_azimuth, -40.0},
        {&render::Settings::Ground::mode, string("matte")}}},
      {"Evening",
       "A low, warm sun and long shadows.",
       {{&render::Settings::Env::source, string("sky")},
        {&render::Settings::Env::sun_elevation, 12.0},
        {&render::Settings::Env::sun_azimuth, 75.0},
        {&render::Settings::Env::strength, 1.6},
        {&render::Settings::Ground::mode, string("matte")}}},
      {"Dark",
       "Almost no surroundings, for lights that you add.",
       {{&render::Settings::Env::source, string("studio")},
        {&render::Settings::Env::strength, 0.08},
        {&render::Settings::Ground::mode, string("matte")}}},
  };
  return presets;
}

void LightingPreset::apply(Params& params) const {
  params.reset(&render::Settings::Env::rotation);
  for (const LightingPreset& other : lighting_presets()) {
    for (const auto& [key, value] : other.values) params.reset(key);
  }
  for (const auto& [key, value] : values) params.set_value(key, value);
}

bool LightingPreset::in_use(const Params& params) const {
  Params applied = params;
  apply(applied);
  return applied == params;
}

}  // namespace lucida::viewer
