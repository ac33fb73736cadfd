#include "kernels/accel/accelerator.h"

#include <array>

#include "kernels/exec/parallel.h"

namespace lucida::kernels {

void Accelerator::closest_hits(View<const Ray> rays, View<Hit> hits, View<u32> instances, RayOrder order,
                               const FaceFilter& filter) {
  if (device().is_cuda()) {
    const std::array<QueueLength, 2> lengths{{{static_cast<u32>(rays.size), 0}, {0, 0}}};
    copy(device(), lengths_.view(), {lengths.data(), lengths.size()});
    if (geometry_.has_objects()) deferred_.reserve(device(), rays.size);
    return trace_closest(device(), {rays.data, lengths_.data(), {deferred_.data(), lengths_.data() + 1}},
                         filter, {hits.data, instances.data}, order);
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
