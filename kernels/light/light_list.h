// Lists a scene's lights face by face, and estimates how bright each one is.
#pragma once

#include <map>

#include "kernels/geometry/scene_view.h"
#include "kernels/light/lights_view.h"

namespace lucida {

struct EmissiveShape {
  u32 shape;
  /// kNone, and `place` is zero, for a shape in the world's tree.
  u32 instance;
  Instance place;
  vec3 emission;
  /// The emission's texture, or kNone.
  u32 texture;
  bool two_sided;

  bool operator==(const EmissiveShape&) const = default;
};

struct EmissiveSphere {
  u32 index;
  Sphere sphere;
  vec3 emission;

  bool operator==(const EmissiveSphere&) const = default;
};

/// All that the light tree depends on, so that an edit which leaves it equal need not build that again.
struct LightSources {
  std::vector<EmissiveShape> shapes;
  std::vector<EmissiveSphere> spheres;
  /// Point and spot lights.
  std::vector<PunctualLight> punctual;

  bool operator==(const LightSources&) const = default;
};

/// Numbered as LightsView::tree says.
struct LightList {
  std::vector<Emitter> emitters;
  LightTree tree;
};

class LightLister {
 public:
  /// `host` is the scene in host memory, and `shapes` the faces of its shapes.
  LightList list(const LightSources& sources, const SceneView& host, const std::vector<FaceRange>& shapes);

 private:
  /// By shape and texture: each face's mean colour, which is slow to find and outlasts most edits.
  std::map<std::pair<u32, u32>, std::vector<vec3>> mean_colors_;
};

}  // namespace lucida
