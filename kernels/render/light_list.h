// Finds a scene's lights and estimates how bright each one is.
#pragma once

#include "kernels/render/flatten.h"
#include "kernels/render/light_tree.h"

namespace lucida {

/// Numbered as SceneView::light_tree says, in the flat scene's coordinates.
struct LightList {
  std::vector<PunctualLight> local;
  std::vector<PunctualLight> distant;
  LightTree tree;
};

LightList list_lights(const SceneData& scene, const FlatScene& flat);

}  // namespace lucida
