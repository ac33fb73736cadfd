#include "kernels/accel/accelerator.h"

#include "kernels/exec/parallel.h"

namespace lucida::kernels {

void Accelerator::closest_hits(View<const Ray> rays, View<Hit> hits, View<u32> instances, RayOrder order,
                               const FaceFilter& filter) {
  if (device().is_cuda()) {
    const QueueLength length{static_cast<u32>(rays.size), 0};
    copy(device(), length_.view(), {&length, 1});
    return trace_closest(device(), {rays.data, length_.data()}, filter, {hits.data, instances.data}, order);
  }
  parallel_ranges(rays.size, [&](std::size_t begin, std::size_t end) {
    QueueLength length{static_cast<u32>(end - begin), 0};
    trace_closest(device(), {rays.data + begin, &length}, filter,
                  {hits.data + begin, instances.empty() ? nullptr : instances.data + begin}, order);
  });
}

std::unique_ptr<Accelerator> make_accelerator(const MirroredGeometry& geometry) {
  return geometry.device().is_cuda() ? make_wide_bvh_accelerator(geometry)
                                     : make_embree_accelerator(geometry);
}

}  // namespace lucida::kernels
