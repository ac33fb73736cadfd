// Lists a scene's lights face by face, and estimates how bright each one is.
#pragma once

#include <map>

#include "kernels/geometry/scene_view.h"
#include "kernels/light/lights_view.h"

namespace lucida::kernels {

struct EmissiveMesh {
  FaceRange faces;
  /// kNone for faces in world space.
  u32 instance;
  vec3 emission;
  /// The emission's texture, or kNone.
  u32 texture;
  bool two_sided;
};

struct EmissiveSphere {
  u32 index;
  Sphere sphere;
  vec3 emission;
};

/// All that the light tree is built from.
struct LightSources {
  std::vector<EmissiveMesh> meshes;
  std::vector<EmissiveSphere> spheres;
  /// As LightsView::local.
  std::vector<AnalyticLight> local;
};

/// Numbered as LightsView::tree says.
struct LightList {
  std::vector<Emitter> emitters;
  LightTree tree;
};

class LightLister {
 public:
  /// `host` is the scene in host memory.
  LightList list(const LightSources& sources, const SceneView& host);

 private:
  /// By first face and texture: each face's mean colour, which is slow to find and outlasts most edits.
  std::map<std::pair<u32, u32>, std::vector<vec3>> mean_colors_;
};

}  // namespace lucida::kernels
