#include "app/scene/scene.h"

#include "kernels/exec/parallel.h"

namespace lucida {

u64 triangle_count(const Scene& scene) {
  u64 count = 0;
  for (const SceneInstance& instance : scene.instances) count += scene.meshes[instance.mesh].triangles.size();
  return count;
}

Bounds scene_bounds(const Scene& scene) {
  // Transforming every vertex keeps the box tight under rotation. Where instancing makes that too slow, the
  // corners of each mesh's own box stand in.
  constexpr u64 kMaxExactTriangles = 50'000'000;
  std::vector<std::vector<vec3>> corners(triangle_count(scene) > kMaxExactTriangles ? scene.meshes.size()
                                                                                    : 0);
  parallel_for(corners.size(), [&](std::size_t i) {
    Bounds box;
    for (const vec3 position : scene.meshes[i].positions) box.grow(position);
    for (int c = 0; c < 8 && !box.empty(); ++c) {
      corners[i].push_back(glm::mix(box.lo, box.hi, glm::bvec3(c & 1, c & 2, c & 4)));
    }
  });

  std::vector<Bounds> boxes(scene.instances.size());
  parallel_for(boxes.size(), [&](std::size_t i) {
    const SceneInstance& instance = scene.instances[i];
    Bounds box;
    for (const vec3 point :
         corners.empty() ? scene.meshes[instance.mesh].positions : corners[instance.mesh]) {
      box.grow(vec3(instance.transform * vec4(point, 1)));
    }
    boxes[i] = box;
  });

  Bounds bounds;
  for (const Bounds& box : boxes) bounds.grow(box);
  for (const SceneSphere& sphere : scene.spheres) {
    bounds.grow(sphere.centre - sphere.radius);
    bounds.grow(sphere.centre + sphere.radius);
  }
  return bounds;
}

}  // namespace lucida
