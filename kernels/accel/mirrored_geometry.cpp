#include "kernels/accel/mirrored_geometry.h"

#include <algorithm>

#include "kernels/exec/parallel.h"

namespace lucida::kernels {

MirroredGeometry::MirroredGeometry(Device device, Geometry geometry)
    : device_(std::move(device)),
      host_(std::move(geometry)),
      enabled_instances_(std::ranges::count_if(host_.instances, &Instance::enabled)),
      enabled_spheres_(std::ranges::count_if(host_.spheres, &Sphere::enabled)) {
  upload();
}

void MirroredGeometry::flip_tags(FaceRange faces, u32 bits) {
  if (bits == 0 || faces.count == 0) return;
  Face* first = host_.faces.data() + faces.first;
  parallel_for(faces.count, [&](std::size_t i) { first[i].tag ^= bits; });
  if ((bits & kMaskedFace) != 0)
    masked_faces_ += (first->tag & kMaskedFace) != 0 ? faces.count : -faces.count;
  faces_.touch(faces.first, faces.count);
  changes_.tags |= (bits & (kFaceFlags | kMaskedFace)) != 0;
}

void MirroredGeometry::set_instance(u32 index, const Instance& instance, bool deformed) {
  if (index < host_.instances.size()) {
    if (host_.instances[index] == instance && !deformed) return;
    enabled_instances_ -= host_.instances[index].enabled() ? 1 : 0;
  }
  enabled_instances_ += instance.enabled() ? 1 : 0;
  set_mirrored(host_.instances, instances_, index, instance);
  changes_.instances.push_back(index);
}

void MirroredGeometry::set_sphere(u32 index, const Sphere& sphere) {
  if (index < host_.spheres.size()) {
    if (host_.spheres[index] == sphere) return;
    enabled_spheres_ -= host_.spheres[index].enabled() ? 1 : 0;
  }
  enabled_spheres_ += sphere.enabled() ? 1 : 0;
  set_mirrored(host_.spheres, spheres_, index, sphere);
  changes_.spheres.push_back(index);
}

void MirroredGeometry::set_deformed(u32 blas, const Bounds& bounds) {
  host_.blases[blas].bounds = bounds;
  changes_.blases.push_back(blas);
  float& built = built_radii_.try_emplace(blas, bounds.radius()).first->second;
  if (bounds.radius() <= 3 * built) return;
  built = bounds.radius();
  changes_.outgrown.push_back(blas);
}

void MirroredGeometry::download_vertices(u32 first, u32 count) {
  if (!device_.is_cuda()) return;
  copy(device_, View<Vertex>{host_.vertices.data() + first, count}, {vertices().data + first, count});
  device_.synchronize();
}

void MirroredGeometry::upload() {
  vertices_.update(device_, host_.vertices);
  faces_.update(device_, host_.faces);
  instances_.update(device_, host_.instances);
  spheres_.update(device_, host_.spheres);
}

std::size_t MirroredGeometry::bytes() const {
  return vertices().size * sizeof(Vertex) + faces().size * sizeof(Face) +
         instances().size * sizeof(Instance) + spheres().size * sizeof(Sphere);
}

}  // namespace lucida::kernels
