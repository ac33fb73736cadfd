// What an arrangement makes of a flat scene: where its shapes stand, what they are made of, and which emit.
#pragma once

#include "kernels/geometry/flatten.h"
#include "kernels/light/light_list.h"

namespace lucida {

/// A baked shape stays in the world's tree while its instance is where the scene has it. Otherwise its faces
/// are masked there, and unless it is hidden, a placement takes it from where it was baked to where it is.
struct Staging {
  /// As FlatScene::tags.
  std::vector<u32> tags;
  std::vector<Instance> placements;
  std::vector<u32> placement_materials;
  std::vector<Sphere> balls;
  LightSources lights;
  std::vector<PunctualLight> distant_lights;
  /// All the kFaceFlags in use.
  u32 face_flags = 0;
  bool moving = false;
};

/// Throws if the arrangement does not fit the scene that `flat` was made from.
Staging stage(const SceneData& scene, const FlatScene& flat, const Arrangement& arrangement);

}  // namespace lucida
