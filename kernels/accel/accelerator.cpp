#include "kernels/accel/accelerator.h"

#include "kernels/exec/mirror.h"
#include "kernels/exec/parallel.h"

namespace lucida {

Accelerator::Accelerator(const Device& device, Geometry geometry)
    : device_(device),
      geometry_(std::move(geometry)),
      vertices_(mirror(device, geometry_.vertices, vertices_copy_)),
      faces_(mirror(device, geometry_.faces, faces_copy_)),
      length_(device, 1) {
  mirror_objects();
}

void Accelerator::closest_hits(View<const Ray> rays, View<Hit> hits, View<u32> instances, RayOrder order,
                               const FaceFilter& filter) {
  if (device_.is_cuda()) {
    const QueueLength length{static_cast<u32>(rays.size), 0};
    copy(device_, length_.view(), {&length, 1});
    return trace_closest(device_, {rays.data, length_.data()}, filter, {hits.data, instances.data}, order);
  }
  parallel_ranges(rays.size, [&](std::size_t begin, std::size_t end) {
    QueueLength length{static_cast<u32>(end - begin), 0};
    trace_closest(device_, {rays.data + begin, &length}, filter,
                  {hits.data + begin, instances.empty() ? nullptr : instances.data + begin}, order);
  });
}

void Accelerator::mirror_objects() {
  instances_ = mirror(device_, geometry_.instances, instances_copy_);
  spheres_ = mirror(device_, geometry_.spheres, spheres_copy_);
}

void Accelerator::change_tags(std::span<const TagChange> changes) {
  for (const TagChange& change : changes) {
    Face* faces = geometry_.faces.data() + change.faces.first;
    parallel_for(change.faces.count, [&](std::size_t i) { faces[i].tag ^= change.bits; });
    if (device_.is_cuda())
      copy(device_, View<Face>{faces_copy_.data() + change.faces.first, change.faces.count},
           {faces, change.faces.count});
  }
  read_tags();
}

void Accelerator::rearrange(std::span<const TagChange> changes, std::vector<Instance> instances,
                            std::vector<Sphere> spheres) {
  if (!changes.empty()) change_tags(changes);
  if (instances == geometry_.instances && spheres == geometry_.spheres) return;
  geometry_.instances = std::move(instances);
  geometry_.spheres = std::move(spheres);
  mirror_objects();
  place_objects();
}

BvhView Accelerator::with_objects(BvhView trees) const {
  trees.instances = instances_.data;
  trees.spheres = spheres_.data;
  return trees;
}

std::size_t Accelerator::bytes() const {
  return vertices_.size * sizeof(Vertex) + faces_.size * sizeof(Face) + instances_.size * sizeof(Instance) +
         spheres_.size * sizeof(Sphere) + tree_bytes();
}

std::unique_ptr<Accelerator> make_accelerator(const Device& device, Geometry geometry) {
  return device.is_cuda() ? make_wide_bvh_accelerator(device, std::move(geometry))
                          : make_embree_accelerator(std::move(geometry));
}

}  // namespace lucida
