#include "kernels/accel/lone_walk.h"
#include "kernels/exec/launch.cuh"
#include "kernels/film/film.h"
#include "kernels/geometry/face_filter.h"
#include "kernels/integrator/render_view.h"
#include "kernels/integrator/traversal_cost.h"

namespace lucida {
namespace {

struct CountTests {
  BvhView bvh;
  Lens lens;
  RenderSettings settings;
  FaceFilter filter;
  vec2* costs;

  LUCIDA_HD void operator()(std::size_t pixel) const {
    const LoneWalk walk = walk_alone(bvh, lens.ray(pixel, Sampler(settings, pixel, 0)), filter);
    costs[film_index(pixel, lens.size())] = vec2(walk.node_tests, walk.primitive_tests);
  }
};

}  // namespace

void measure_traversal_cost(const DeviceScene& scene, const Camera& camera, ivec2 size, View<vec2> costs) {
  const RenderView view = scene.view(camera, size, {}, {});
  scene.accelerator().require_wide_trees();
  launch(
      scene.device(), pixel_count(size),
      CountTests{
          scene.accelerator().bvh(), view.lens, view.settings, {view.camera_flags, view.scene}, costs.data});
}

}  // namespace lucida
