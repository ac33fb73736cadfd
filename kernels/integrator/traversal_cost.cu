#include "kernels/accel/lone_walk.h"
#include "kernels/exec/launch.cuh"
#include "kernels/film/film.h"
#include "kernels/geometry/face_filter.h"
#include "kernels/integrator/traversal_cost.h"

namespace lucida::kernels {
namespace {

struct CountTests {
  BvhView bvh;
  Lens lens;
  FaceFilter filter;
  vec2* costs;

  LUCIDA_HD void operator()(std::size_t pixel) const {
    const LoneWalk walk = walk_alone(bvh, lens.ray(pixel, Sampler({}, pixel, 0)), filter);
    costs[film_index(pixel, lens.size())] = vec2(walk.node_tests, walk.primitive_tests);
  }
};

}  // namespace

void measure_traversal_cost(const RenderView& view, Accelerator& accelerator, View<vec2> costs) {
  launch(accelerator.device(), pixel_count(view.lens.size()),
         CountTests{accelerator.bvh_for_costs(), view.lens, {view.camera_flags, view.scene}, costs.data});
}

}  // namespace lucida::kernels
