// Small symbols, drawn by hand because not every font has them. Each is about one font height across.
#pragma once

#include <imgui.h>

#include "app/scene/light.h"

namespace lucida::viewer::edit {

enum class Glyph {
  kModel,
  kGroup,
  kMesh,
  kPart,
  kSphere,
  kCamera,
  kLabel,
  kPointLight,
  kSpotLight,
  kSunLight,
  kSoftLight,
  kRectangleLight,
  kDiscLight,
  kEyeOpen,
  kEyeShut,
  kCollapsed,
  kExpanded,
  kPlay,
  kPause
};

Glyph light_glyph(scene::Light::Kind kind);
/// Into the current window.
void draw_glyph(Glyph glyph, ImVec2 centre, ImU32 color);

}  // namespace lucida::viewer::edit
