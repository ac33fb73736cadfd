// All that the kernels know of a render, passed by value.
#pragma once

#include "kernels/camera/lens.h"
#include "kernels/guiding/light_field.h"
#include "kernels/light/lights.h"

namespace lucida {

/// How much of the material model a render needs. Each has its own kernel, so simple scenes stay fast.
enum class Features {
  kClay,
  /// Diffuse, metal, glass, emission and their textures.
  kBasic,
  /// Also the other layers, dispersion, media and the ground.
  kAll
};

struct RenderView {
  SceneView scene;
  EnvironmentView environment;
  RenderSettings settings;
  Lens lens;
  LightOdds light_odds;
  Features features;
  /// The kFaceFlags that count for camera rays, later rays and shadow rays.
  u32 camera_flags;
  u32 bounce_flags;
  u32 shadow_flags;
  LightField field;

  LUCIDA_HD bool samples_lights() const {
    return light_odds.environment + light_odds.distant + light_odds.tree > 0;
  }
};

}  // namespace lucida
